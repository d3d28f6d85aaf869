/* One primitive and its memory objects, from creation to execution. */
#include "plan.h"

#include <stdio.h>
#include <string.h>

static bool add_memory(way *out, const plan *owner, int name, const_dnnl_memory_desc_t layout,
                       void *handle) {
    dnnl_exec_arg_t *slot = &out->args[out->arg_count];
    if (dnnl_memory_create(&slot->memory, layout, owner->engine, handle) != dnnl_success) {
        return false;
    }
    slot->arg = name;
    out->arg_count++;
    return true;
}

static bool add_source(way *out, const plan *owner, const argument *source) {
    if (!source->is_constant) {
        return add_memory(out, owner, source->name, owner->layouts[source->arg], DNNL_MEMORY_NONE);
    }
    const bool is_scale = (source->name & DNNL_ARG_ATTR_SCALES) != 0;
    void *value = nullptr;
    if (!add_memory(out, owner, source->name, is_scale ? owner->scale : owner->scalar,
                    DNNL_MEMORY_ALLOCATE) ||
        dnnl_memory_get_data_handle(out->args[out->arg_count - 1].memory, &value) != dnnl_success) {
        return false;
    }
    *(float *)value = source->constant;
    return true;
}

static dnnl_memory_t find_memory(const way *within, int name) {
    for (int i = 0; i < within->arg_count; i++) {
        if (within->args[i].arg == name) {
            return within->args[i].memory;
        }
    }
    return nullptr;
}

/* Allocates an argument that the primitive needs and the host does not supply. */
static bool add_scratch(way *out, const plan *owner, const_dnnl_primitive_desc_t descriptor,
                        int name) {
    const_dnnl_memory_desc_t layout =
        dnnl_primitive_desc_query_md(descriptor, dnnl_query_exec_arg_md, name);
    return find_memory(out, name) != nullptr || dnnl_memory_desc_get_size(layout) == 0 ||
           add_memory(out, owner, name, layout, DNNL_MEMORY_ALLOCATE);
}

bool way_create(way *out, const plan *owner, const_dnnl_primitive_desc_t descriptor,
                const recipe *draft) {
    *out = (way){.sources = draft->arguments};
    bool ok = dnnl_primitive_create(&out->primitive, descriptor) == dnnl_success;
    for (int i = 0; ok && i < out->sources.count; i++) {
        ok = add_source(out, owner, &out->sources.items[i]);
    }
    ok = ok && add_scratch(out, owner, descriptor, DNNL_ARG_SCRATCHPAD) &&
         add_scratch(out, owner, descriptor, DNNL_ARG_WORKSPACE) &&
         add_scratch(out, owner, descriptor, DNNL_ARG_DST);
    if (!ok) {
        way_free(out);
    }
    return ok;
}

/* False once there is no point in asking for the descriptor's next implementation. */
static bool add_way(plan *owner, const char *label, const_dnnl_primitive_desc_t descriptor,
                    const recipe *draft) {
    const char *implementation = "";
    dnnl_primitive_desc_query(descriptor, dnnl_query_impl_info_str, 0, &implementation);
    char name[sizeof owner->ways->name];
    snprintf(name, sizeof name, "%s %s", label, implementation);
    /* The scalar reference is a last resort, and some lists of implementations go round. */
    for (int i = 0; i < owner->way_count; i++) {
        if (strncmp(implementation, "ref", 3) == 0 || strcmp(owner->ways[i].name, name) == 0) {
            return false;
        }
    }
    way *next = &owner->ways[owner->way_count];
    if (owner->way_count == MAX_WAYS || !way_create(next, owner, descriptor, draft)) {
        return false;
    }
    memcpy(next->name, name, sizeof name);
    owner->way_count++;
    return true;
}

void add_ways(plan *owner, const char *label, dnnl_primitive_desc_t descriptor,
              const recipe *draft) {
    /* A workspace is private to the implementation that made it: only its partner may read it. */
    const bool first_only = owner->workspace_maker.primitive != nullptr;
    for (bool more = descriptor != nullptr; more;) {
        more = add_way(owner, label, descriptor, draft) && !first_only &&
               dnnl_primitive_desc_next_impl(descriptor) == dnnl_success;
    }
    dnnl_primitive_desc_destroy(descriptor);
}

bool way_bind(way *bound, void *const buffers[RB_ARG_COUNT]) {
    bool ok = true;
    for (int i = 0; ok && i < bound->sources.count; i++) {
        const argument *source = &bound->sources.items[i];
        ok = source->is_constant ||
             dnnl_memory_set_data_handle(bound->args[i].memory, buffers[source->arg]) ==
                 dnnl_success;
    }
    return ok;
}

bool way_run(const way *bound, dnnl_stream_t stream) {
    return dnnl_primitive_execute(bound->primitive, stream, bound->arg_count, bound->args) ==
               dnnl_success &&
           dnnl_stream_wait(stream) == dnnl_success;
}

bool way_share_workspace(way *reader, const way *writer) {
    void *workspace = nullptr;
    return dnnl_memory_get_data_handle(find_memory(writer, DNNL_ARG_WORKSPACE), &workspace) ==
               dnnl_success &&
           dnnl_memory_set_data_handle(find_memory(reader, DNNL_ARG_WORKSPACE), workspace) ==
               dnnl_success;
}

void way_free(way *done) {
    for (int i = 0; i < done->arg_count; i++) {
        dnnl_memory_destroy(done->args[i].memory);
    }
    dnnl_primitive_destroy(done->primitive);
    *done = (way){};
}
