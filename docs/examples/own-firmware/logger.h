#ifndef LOGGER_H
#define LOGGER_H

void run_logger(void);

#endif
