#include "run/protocol.h"

#include <stdlib.h>
#include <string.h>

static void send_values(FILE *stream, const given_values *given) {
    if (given->count > 0) {
        fwrite(given->values, sizeof *given->values, (size_t)given->count, stream);
    }
}

void entry_send(FILE *stream, const suite_entry *entry) {
    fwrite(entry, sizeof *entry, 1, stream);
    fwrite(entry->id, 1, strlen(entry->id) + 1, stream);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        send_values(stream, &entry->data[arg]);
        send_values(stream, &entry->expect[arg]);
    }
}

static bool receive_values(FILE *stream, int64_t count, given_values *given) {
    if (count == 0) {
        return true;
    }
    double *values = calloc((size_t)count, sizeof *values);
    *given = (given_values){values, count};
    return values && fread(values, sizeof *values, (size_t)count, stream) == (size_t)count;
}

bool entry_receive(FILE *stream, suite_entry *entry) {
    suite_entry sent; /* its pointers are the other process's */
    if (fread(&sent, sizeof sent, 1, stream) != 1) {
        return false;
    }
    char *id = nullptr;
    size_t room = 0;
    bool ok = getdelim(&id, &room, '\0', stream) > 0;
    *entry = (suite_entry){
        .problem = sent.problem, .id = id, .name = "", .rtol = sent.rtol, .atol = sent.atol};
    for (int arg = 0; arg < RB_ARG_COUNT && ok; arg++) {
        ok = receive_values(stream, sent.data[arg].count, &entry->data[arg]) &&
             receive_values(stream, sent.expect[arg].count, &entry->expect[arg]);
    }
    return ok;
}

void entry_release(suite_entry *entry) {
    free((void *)entry->id);
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        free((void *)entry->data[arg].values);
        free((void *)entry->expect[arg].values);
    }
    *entry = (suite_entry){};
}
