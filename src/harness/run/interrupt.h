/* Turns Ctrl-C, SIGTERM and SIGHUP into a request to stop, so that a run can end in good order. */
#ifndef RUN_INTERRUPT_H
#define RUN_INTERRUPT_H

/* From then on those signals break off blocking calls with EINTR. */
void interrupt_catch();
bool interrupt_requested();

#endif
