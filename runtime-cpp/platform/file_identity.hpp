// Which file a descriptor or a name leads to.
#pragma once

#include <sys/stat.h>

namespace pearlrt {

/// Tells a file from all others, whatever its names are.
struct FileIdentity {
    FileIdentity() = default;
    explicit FileIdentity(const struct stat& status) : device(status.st_dev), inode(status.st_ino) {}
    bool operator==(const FileIdentity& other) const {
        return device == other.device && inode == other.inode;
    }

    dev_t device = 0;
    ino_t inode = 0;
};

} // namespace pearlrt
