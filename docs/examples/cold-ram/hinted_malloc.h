/* LLVM hints only calls to the 64-bit operator new. With this link name, malloc passes for it. */
#include <stddef.h>

void *malloc(size_t size) __asm__("_Znwm");
