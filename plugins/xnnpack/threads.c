#include "threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

struct team {
    team *next;
    int users;
    int32_t size;
    pthreadpool_t pool;
    clockid_t clocks[]; /* each member's CPU time */
};

static team *teams;

typedef struct {
    team *members;
    bool (*pin_thread)(int32_t index);
    pthread_barrier_t all_arrived;
    atomic_bool failed;
} pinning;

/* Thread i starts on item i, and the barrier keeps it from stealing another's. */
static void pin_member(void *context, size_t index) {
    pinning *job = context;
    if (!job->pin_thread((int32_t)index) ||
        pthread_getcpuclockid(pthread_self(), &job->members->clocks[index]) != 0) {
        job->failed = true;
    }
    pthread_barrier_wait(&job->all_arrived);
}

static bool pin_team(team *members, const rb_request *request) {
    pinning job = {.members = members, .pin_thread = request->pin_thread};
    if (pthread_barrier_init(&job.all_arrived, nullptr, (unsigned)members->size) != 0) {
        return false;
    }
    pthreadpool_parallelize_1d(members->pool, pin_member, &job, (size_t)members->size, 0);
    pthread_barrier_destroy(&job.all_arrived);
    return !job.failed;
}

static team *find_or_start(int32_t size) {
    for (team *members = teams; members != nullptr; members = members->next) {
        if (members->size == size) {
            return members;
        }
    }
    team *members = calloc(1, sizeof *members + (size_t)size * sizeof(clockid_t));
    if (members != nullptr) {
        members->size = size;
        members->pool = size > 1 ? pthreadpool_create((size_t)size) : nullptr;
        members->next = teams;
        teams = members;
    }
    return members;
}

team *team_acquire(const rb_request *request) {
    team *members = find_or_start(request->threads);
    if (members == nullptr) {
        return nullptr;
    }
    members->users++;
    if (members->size > 1 && (members->pool == nullptr || !pin_team(members, request))) {
        team_release(members);
        return nullptr;
    }
    return members;
}

void team_release(team *members) {
    if (--members->users > 0) {
        return;
    }
    team **link = &teams;
    while (*link != members) {
        link = &(*link)->next;
    }
    *link = members->next;
    pthreadpool_destroy(members->pool);
    free(members);
}

pthreadpool_t team_pool(const team *members) {
    return members->pool;
}

static int64_t worker_nanoseconds(const team *members) {
    int64_t total = 0;
    for (int32_t index = 1; index < members->size; index++) {
        struct timespec used = {};
        clock_gettime(members->clocks[index], &used);
        total += used.tv_sec * INT64_C(1000000000) + used.tv_nsec;
    }
    return total;
}

void team_rest(const team *members) {
    const struct timespec pause = {.tv_nsec = 200L * 1000};
    int64_t before = 0;
    for (int64_t after = worker_nanoseconds(members); after != before;
         after = worker_nanoseconds(members)) {
        before = after;
        nanosleep(&pause, nullptr);
    }
}
