/* Writes a capture of one number: what every recorder needs.
 *
 * Budget: m0 -Oz flash=512 ram=0 stack=160
 * Budget: m3 -Oz flash=512 ram=0 stack=160 */
#include "profcodec/capture.h"
#include "profcodec/port.h"
#include "size/program.h"

int main(void)
{
    pfc_sink out = {.write = discard};
    pfc_capture_writer writer;
    pfc_capture_begin(&writer, &out, PFC_CAPTURE_SAMPLES, &pfc_port_build_id);
    pfc_capture_put(&writer, 1);
    return (int)pfc_capture_end(&writer);
}
