// The files of a run: a copy of the user's folders below `filesFolder`, filled as files are opened.

#include "run.hpp"

#include "../kernel/events.hpp"
#include "../kernel/output.hpp"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

namespace pearlrt::explore {
namespace {

char** borrowed;
size_t borrowedCount;

/// `path` as the program would find it if it were started in the user's folder.
void addUserPath(Text& text, const char* path) {
    const char* const origin = getenv("PEARL_EXPLORE_ORIGIN");
    text.add("%s/%s", *path == '/' || !origin ? "" : origin, path);
}

/// The place of a path of the user's below `filesFolder`, which no `..` leaves. It lasts for the run.
char* mirrored(const char* path) {
    Text whole;
    addUserPath(whole, path);
    const size_t root = strlen(filesFolder);
    char* const result = strcpy(resize<char>(nullptr, root + whole.size() + 2), filesFolder);
    for (const char* part = whole.data(); *(part += strspn(part, "/"));) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            if (char* const last = strrchr(result, '/'))
                *last = '\0';
        } else if (length != 1 || *part != '.') {
            strncat(strcat(result, "/"), part, length);
        }
        part += length;
    }
    return result;
}

void makeFoldersAbove(char* path) {
    for (char* slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

} // namespace

const char* scratchPath(const char* path) {
    char* const result = mirrored(path);
    makeFoldersAbove(result);
    return result;
}

void borrow(const char* folder, const char* name) {
    Text path, original;
    path.add("%s/%s", folder, name);
    char* const copy = mirrored(path.data());
    for (size_t index = 0; index < borrowedCount; ++index)
        if (strcmp(borrowed[index], copy) == 0)
            return free(copy);
    borrowed = resize(borrowed, borrowedCount + 1);
    borrowed[borrowedCount++] = copy;
    makeFoldersAbove(copy);

    addUserPath(original, path.data());
    struct stat status;
    if (stat(original.data(), &status) != 0 || !S_ISREG(status.st_mode))
        return;
    const int from = ::open(original.data(), O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return;
    const int to = ::open(copy, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    for (long sent = 1; sent != 0;)
        if (to < 0 || (sent = sendfile(to, from, nullptr, 1 << 30)) < 0)
            fail(status::SetUpFailed, "cannot copy `%s` to the scratch folder: %s", original.data(),
                 strerror(errno));
    ::close(from);
    ::close(to);
}

void removeFiles() {
    const auto removeOne = [](const char* path, const struct stat*, int, FTW*) { return remove(path); };
    nftw(filesFolder, removeOne, 16, FTW_DEPTH | FTW_PHYS);
}

} // namespace pearlrt::explore
