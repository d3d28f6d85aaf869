#include "run/stream_backend.h"

#include <ceilings.h>
#include <core/cost.h>
#include <stdlib.h>

typedef struct {
    const rb_request *request;
    cost cost;
    stream_loop *loop;
} stream_kernel;

static rb_status create(const rb_request *request, void **kernel, rb_kernel_info *) {
    stream_kernel *self = malloc(sizeof *self);
    if (!self) {
        return RB_FAILED;
    }
    *self = (stream_kernel){request, problem_cost(request->problem), nullptr};
    *kernel = self;
    return RB_OK;
}

static void add_spans(stream_job *job, void *data, int64_t read, int64_t written) {
    if (read > 0) {
        job->reads[job->read_count++] = (stream_span){data, (size_t)read};
    }
    if (written > 0) {
        job->writes[job->write_count++] = (stream_span){data, (size_t)written};
    }
}

static rb_status bind_buffers(void *kernel, void *const buffers[], rb_kernel_info *info) {
    stream_kernel *self = kernel;
    stream_job job = {.cold = self->request->cold};
    for (int arg = 0; arg < RB_ARG_COUNT; arg++) {
        add_spans(&job, buffers[arg], self->cost.read[arg], self->cost.written[arg]);
    }
    add_spans(&job, buffers[WORKSPACE_BUFFER], self->cost.workspace_read,
              self->cost.workspace_written);
    info->variants = stream_variant_count(&job, self->request->threads);
    free(self->loop);
    self->loop =
        stream_create(&job, self->request->isa, self->request->threads, self->request->variant);
    return self->loop ? RB_OK : RB_FAILED;
}

static rb_status run(void *kernel) {
    stream_run(((stream_kernel *)kernel)->loop);
    return RB_OK;
}

static void destroy(void *kernel) {
    free(((stream_kernel *)kernel)->loop);
    free(kernel);
}

const rb_backend stream_backend = {.interface_version = RB_INTERFACE_VERSION,
                                   .name = "stream",
                                   .create = create,
                                   .bind = bind_buffers,
                                   .run = run,
                                   .destroy = destroy};
