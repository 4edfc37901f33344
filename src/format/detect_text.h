#ifndef PFC_FORMAT_DETECT_TEXT_H
#define PFC_FORMAT_DETECT_TEXT_H

#include "profcodec/detect.h"

/* Returns PFC_FORMAT_UNKNOWN unless the first lines have a profile's shape. */
pfc_format pfc_detect_text(pfc_bytes file);

#endif
