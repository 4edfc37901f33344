/* What compilers call, for the targets whose C library and libgcc Debian does not package. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
uint64_t __udivdi3(uint64_t dividend, uint64_t divisor);
uint64_t __umoddi3(uint64_t dividend, uint64_t divisor);
int64_t __divdi3(int64_t dividend, int64_t divisor);
int64_t __moddi3(int64_t dividend, int64_t divisor);
double __floatundidf(uint64_t value);
float __floatundisf(uint64_t value);
uint64_t __fixunsdfdi(double value);
uint64_t __fixunssfdi(float value);

void *memmove(void *to, const void *from, size_t size)
{
    uint8_t *out = to;
    const uint8_t *in = from;
    if ((uintptr_t)to < (uintptr_t)from)
        for (size_t i = 0; i < size; i++) out[i] = in[i];
    else
        while (size-- > 0) out[size] = in[size];
    return to;
}

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    return memmove(to, from, size);
}

void *memset(void *to, int byte, size_t size)
{
    while (size-- > 0) ((uint8_t *)to)[size] = (uint8_t)byte;
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    const uint8_t *left = a, *right = b;
    for (size_t i = 0; i < size; i++)
        if (left[i] != right[i]) return left[i] - right[i];
    return 0;
}

uint64_t __udivdi3(uint64_t dividend, uint64_t divisor)
{
    uint64_t quotient = 0, bit = 1;
    for (; divisor < dividend && !(divisor >> 63); bit <<= 1) divisor <<= 1;
    for (; bit; bit >>= 1, divisor >>= 1) {
        if (dividend < divisor) continue;
        dividend -= divisor;
        quotient |= bit;
    }
    return quotient;
}

uint64_t __umoddi3(uint64_t dividend, uint64_t divisor)
{
    return dividend - __udivdi3(dividend, divisor) * divisor;
}

static uint64_t negated_if(int condition, uint64_t value)
{
    return condition ? 0 - value : value;
}

int64_t __divdi3(int64_t dividend, int64_t divisor)
{
    uint64_t quotient = __udivdi3(negated_if(dividend < 0, (uint64_t)dividend),
                                  negated_if(divisor < 0, (uint64_t)divisor));
    return (int64_t)negated_if((dividend < 0) != (divisor < 0), quotient);
}

int64_t __moddi3(int64_t dividend, int64_t divisor)
{
    return dividend - __divdi3(dividend, divisor) * divisor;
}

double __floatundidf(uint64_t value)
{
    return (double)(uint32_t)(value >> 32) * 0x1p32 + (double)(uint32_t)value;
}

/* Bits that a double would round away become one sticky bit, so that it rounds only once. */
float __floatundisf(uint64_t value)
{
    if (value >> 53 && value & 0x7ff) value = (value & ~UINT64_C(0x7ff)) | 0x800;
    return (float)__floatundidf(value);
}

uint64_t __fixunsdfdi(double value)
{
    uint32_t high = (uint32_t)(value * 0x1p-32);
    return (uint64_t)high << 32 | (uint32_t)(value - high * 0x1p32);
}

uint64_t __fixunssfdi(float value)
{
    return __fixunsdfdi(value);
}

#ifdef __arm__
#define EABI_NAME(name, function) __asm__(".global " #name "\n .set " #name ", " #function)
EABI_NAME(__aeabi_ul2d, __floatundidf);
EABI_NAME(__aeabi_ul2f, __floatundisf);
EABI_NAME(__aeabi_d2ulz, __fixunsdfdi);
EABI_NAME(__aeabi_f2ulz, __fixunssfdi);

/* The quotient comes back in r0 and r1 and the remainder in r2 and r3, which C cannot say. */
#define EABI_DIVISION(name, divide, remainder)                                               \
    void name(void);                                                                         \
    __attribute__((naked)) void name(void)                                                   \
    {                                                                                        \
        __asm__("push {r0-r6, lr}\n bl " #remainder "\n mov r4, r0\n mov r5, r1\n"           \
                "pop {r0-r3}\n bl " #divide "\n mov r2, r4\n mov r3, r5\n pop {r4-r6, pc}"); \
    }
EABI_DIVISION(__aeabi_uldivmod, __udivdi3, __umoddi3)
EABI_DIVISION(__aeabi_ldivmod, __divdi3, __moddi3)
#endif
