#include "fiber.hpp"

#include <sys/mman.h>

#if defined(__SANITIZE_ADDRESS__)
#define PEARL_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PEARL_ADDRESS_SANITIZER
#endif
#endif

#ifdef PEARL_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

extern "C" {
/// Pushes the registers that a call preserves, stores the stack pointer, and pops from `next`.
void pearl_switch(void** saved, void* next);
/// The outermost frame of a fiber. Calls the function in one saved register with another as argument.
void pearl_begin();
// Of the Itanium C++ ABI. The `cxxabi.h` of libc++ does not declare the first.
void* __cxa_get_globals();
void __cxa_end_catch();
}

// clang-format off
#if defined(__x86_64__)
constexpr size_t savedWords = 9, functionWord = 3, argumentWord = 4, returnWord = 6;
asm(R"(
    .pushsection .text
    .globl pearl_switch, pearl_begin
    .type pearl_switch, @function
    .type pearl_begin, @function
    .p2align 4
pearl_switch:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .size pearl_switch, . - pearl_switch
    .cfi_startproc
    .cfi_undefined rip
    nop
pearl_begin:
    mov %rbx, %rdi
    call *%r12
    ud2
    .cfi_endproc
    .size pearl_begin, . - pearl_begin
    .popsection
)");
#elif defined(__aarch64__)
constexpr size_t savedWords = 20, functionWord = 0, argumentWord = 1, returnWord = 11;
asm(R"(
    .pushsection .text
    .globl pearl_switch, pearl_begin
    .type pearl_switch, %function
    .type pearl_begin, %function
    .p2align 4
pearl_switch:
    sub sp, sp, #160
    stp x19, x20, [sp, #0];  stp x21, x22, [sp, #16]; stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48]; stp x27, x28, [sp, #64]; stp x29, x30, [sp, #80]
    stp d8, d9, [sp, #96];   stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x19, x20, [sp, #0];  ldp x21, x22, [sp, #16]; ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48]; ldp x27, x28, [sp, #64]; ldp x29, x30, [sp, #80]
    ldp d8, d9, [sp, #96];   ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]
    add sp, sp, #160
    ret
    .size pearl_switch, . - pearl_switch
    .cfi_startproc
    .cfi_undefined x30
    nop
pearl_begin:
    mov x0, x20
    blr x19
    brk #0
    .cfi_endproc
    .size pearl_begin, . - pearl_begin
    .popsection
)");
#else
#error "the runtime supports x86-64 and 64-bit ARM"
#endif
// clang-format on

namespace pearlrt::platform {
namespace {

constexpr size_t guardBytes = 1 << 20;
constexpr size_t uncheckedBytes = 512 << 10;
constexpr size_t largestPage = 64 << 10;

#ifdef PEARL_ADDRESS_SANITIZER
Fiber* departed;
#endif

} // namespace

bool Fiber::allocate(size_t bytes) {
    size = (uncheckedBytes + bytes + largestPage - 1) / largestPage * largestPage;
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void* region = mmap(nullptr, guardBytes + size, PROT_NONE, flags, -1, 0);
    if (region == MAP_FAILED)
        return false;
    bottom = static_cast<char*>(region) + guardBytes;
    lowestChecked = intptr_t(bottom + uncheckedBytes);
    // A huge page would make every task cost 2 MiB. Kernels without them refuse the advice.
    madvise(region, guardBytes + size, MADV_NOHUGEPAGE);
    return mprotect(bottom, size, PROT_READ | PROT_WRITE) == 0;
}

bool Fiber::guards(const void* address) const {
    return bottom && uintptr_t(address) - uintptr_t(bottom - guardBytes) < guardBytes;
}

void Fiber::prepare(void (*entry)()) {
    start = entry;
    void** frame = reinterpret_cast<void**>(bottom + size) - savedWords;
    for (size_t word = 0; word < savedWords; ++word)
        frame[word] = nullptr;
    frame[functionWord] = reinterpret_cast<void*>(begin);
    frame[argumentWord] = this;
    frame[returnWord] = reinterpret_cast<void*>(pearl_begin);
    pointer = frame;
}

void Fiber::begin(Fiber* self) {
    self->arrive();
    self->start();
}

Fiber::Exceptions& Fiber::threadExceptions() {
    static Exceptions* state;
    if (!state)
        state = static_cast<Exceptions*>(__cxa_get_globals());
    return *state;
}

void Fiber::drop() {
    if (exceptions.caught) {
        const Exceptions own = threadExceptions();
        threadExceptions() = exceptions;
        while (threadExceptions().caught)
            __cxa_end_catch();
        threadExceptions() = own;
    }
    exceptions = {};
#ifdef PEARL_ADDRESS_SANITIZER
    if (pointer)
        __asan_unpoison_memory_region(pointer, size_t(bottom + size - static_cast<char*>(pointer)));
    if (sanitizerFrames) {
        // The sanitizer frees the frames that it keeps for a fiber only when that is left for good.
        void* ownFrames;
        const void* ownBottom;
        size_t ownSize;
        __sanitizer_start_switch_fiber(&ownFrames, bottom, size);
        __sanitizer_finish_switch_fiber(sanitizerFrames, &ownBottom, &ownSize);
        __sanitizer_start_switch_fiber(nullptr, ownBottom, ownSize);
        __sanitizer_finish_switch_fiber(ownFrames, nullptr, nullptr);
        sanitizerFrames = nullptr;
    }
#endif
    pointer = nullptr;
}

void Fiber::switchTo(Fiber& next) {
    Exceptions& thread = threadExceptions();
    exceptions = thread;
    thread = next.exceptions;
#ifdef PEARL_ADDRESS_SANITIZER
    departed = this;
    __sanitizer_start_switch_fiber(&sanitizerFrames, next.bottom, next.size);
#endif
    pearl_switch(&pointer, next.pointer);
    arrive();
}

void Fiber::arrive() {
#ifdef PEARL_ADDRESS_SANITIZER
    // This is also how the bounds of the first stack become known.
    const void* departedBottom;
    __sanitizer_finish_switch_fiber(sanitizerFrames, &departedBottom, &departed->size);
    departed->bottom = static_cast<char*>(const_cast<void*>(departedBottom));
#endif
}

} // namespace pearlrt::platform
