/* The facts about a machine and this build that a reader of results needs, and warnings about
 * those that would make a comparison unfair. */
#ifndef MACHINE_RECORD_H
#define MACHINE_RECORD_H

#include "machine/placement.h"
#include "machine/resources.h"

enum { MAX_FACTS = 40, MAX_WARNINGS = 12 };

typedef struct {
    int count;
    struct {
        const char *key;
        char value[256];
    } facts[MAX_FACTS];
} fact_list;

typedef struct {
    fact_list machine;
    fact_list build;
    int warning_count;
    char warnings[MAX_WARNINGS][200];
    cpu_times at_start;
} machine_record;

[[gnu::format(printf, 3, 4)]] void fact_add(fact_list *list, const char *key, const char *format,
                                            ...);

/* `team` is the largest that will run. `root` is put before paths in /sys; "" outside tests. */
void record_start(machine_record *record, const topology *machine, const placement *team,
                  const char *root);

/* Adds what the hypervisor and other processes took since the start. */
void record_finish(machine_record *record, const topology *machine, cpu_times at_end);

#endif
