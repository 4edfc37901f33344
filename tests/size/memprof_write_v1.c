/* Budget: m0 -Os flash=5120 ram=0 stack=512 */
#include "size/memprof_write.h"

int main(void)
{
    return build_and_write(&pfc_memprof_v1);
}
