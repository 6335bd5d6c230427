// What gdb calls in a program that is built with `-g`.

#include "../kernel/scheduler.hpp"

/// A line for each task. The text lasts until the next call.
extern "C" const char* pearl_list_tasks() {
    using namespace pearlrt;
    static char* list;
    size_t size = 0;
    list = resize(list, 1);
    for (const TaskState* task : allTasks()) {
        Text line;
        describeTask(line, *task);
        list = resize(list, size + line.size() + 2);
        memcpy(list + size, line.data(), line.size());
        size += line.size();
        list[size++] = '\n';
    }
    list[size] = '\0';
    return list;
}

pearlrt::Debuggable::Debuggable(const void* const* exports)
    : listTasks(pearl_list_tasks), variables(exports) {}
