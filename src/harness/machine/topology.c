#include "machine/topology.h"

#include <errno.h>
#include <hwloc.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int count_of(hwloc_topology_t hwloc, hwloc_obj_type_t type) {
    const int count = hwloc_get_nbobjs_by_type(hwloc, type);
    return count > 0 ? count : 0;
}

/* Where the system names no cores, each CPU is one. */
static int count_cores(hwloc_topology_t hwloc) {
    const int cores = count_of(hwloc, HWLOC_OBJ_CORE);
    return cores > 0 ? cores : count_of(hwloc, HWLOC_OBJ_PU);
}

/* x86 gives a name; Arm gives only the numbers of the maker and the part. */
static void name_cpu(topology *machine) {
    hwloc_obj_t holder = hwloc_get_obj_by_type(machine->hwloc, HWLOC_OBJ_PACKAGE, 0);
    holder = holder ? holder : hwloc_get_root_obj(machine->hwloc);
    const char *model = hwloc_obj_get_info_by_name(holder, "CPUModel");
    const char *maker = hwloc_obj_get_info_by_name(holder, "CPUImplementer");
    const char *part = hwloc_obj_get_info_by_name(holder, "CPUPart");
    if (!model && maker && part) {
        snprintf(machine->cpu_model, sizeof machine->cpu_model, "Arm %s part %s", maker, part);
    } else {
        snprintf(machine->cpu_model, sizeof machine->cpu_model, "%s", model ? model : "unknown");
    }
}

static void describe_whole(topology *machine) {
    hwloc_topology_t hwloc = machine->hwloc;
    const int kinds = hwloc_cpukinds_get_nr(hwloc, 0);
    machine->is_real = hwloc_topology_is_thissystem(hwloc);
    machine->packages = count_of(hwloc, HWLOC_OBJ_PACKAGE);
    machine->numa_nodes = count_of(hwloc, HWLOC_OBJ_NUMANODE);
    machine->l3_domains = count_of(hwloc, HWLOC_OBJ_L3CACHE);
    machine->core_kinds = kinds > 0 ? kinds : 1;
    machine->cores = count_cores(hwloc);
    machine->cpus = count_of(hwloc, HWLOC_OBJ_PU);
    machine->memory_bytes = hwloc_get_root_obj(hwloc)->total_memory;
    name_cpu(machine);
}

/* Under OMP_PROC_BIND or OMP_PLACES the runtime has already narrowed this thread to one place, and
 * only its list of places remembers the affinity mask. */
static void add_openmp_places(hwloc_bitmap_t set) {
    if (omp_get_proc_bind() == omp_proc_bind_false) {
        return;
    }
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *cpus = calloc((size_t)count, sizeof *cpus);
        if (cpus) {
            omp_get_place_proc_ids(place, cpus);
            for (int i = 0; i < count; i++) {
                hwloc_bitmap_set(set, (unsigned)cpus[i]);
            }
        }
        free(cpus);
    }
}

static bool keep_usable(topology *machine) {
    hwloc_bitmap_t usable = hwloc_bitmap_alloc();
    bool ok = usable != nullptr;
    if (ok && machine->is_real) {
        add_openmp_places(usable);
        if (hwloc_bitmap_iszero(usable)) {
            ok = hwloc_get_cpubind(machine->hwloc, usable, HWLOC_CPUBIND_THREAD) == 0;
        }
    } else if (ok) {
        hwloc_bitmap_fill(usable);
    }
    if (ok) {
        hwloc_bitmap_and(usable, usable, hwloc_topology_get_allowed_cpuset(machine->hwloc));
        ok = hwloc_topology_restrict(machine->hwloc, usable, 0) == 0;
        hwloc_bitmap_list_snprintf(machine->usable_list, sizeof machine->usable_list, usable);
    }
    hwloc_bitmap_free(usable);
    return ok;
}

bool topology_load(topology *machine, error *out) {
    *machine = (topology){};
    /* hwloc's plug-ins find devices, not CPUs, and loading them takes longer than a small check. */
    setenv("HWLOC_PLUGINS_PATH", "", 0);
    if (hwloc_topology_init(&machine->hwloc) != 0) {
        return fail(out, "hwloc cannot start: %s", strerror(errno));
    }
    hwloc_topology_set_flags(machine->hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    bool ok = hwloc_topology_load(machine->hwloc) == 0;
    if (ok) {
        describe_whole(machine);
        ok = keep_usable(machine);
    }
    if (!ok) {
        fail(out, "hwloc cannot read this machine's topology: %s", strerror(errno));
        topology_free(machine);
        return false;
    }
    machine->usable_cores = count_cores(machine->hwloc);
    machine->usable_cpus = count_of(machine->hwloc, HWLOC_OBJ_PU);
    topology_bind_thread(machine, ANY_CPU);
    return true;
}

void topology_free(topology *machine) {
    if (machine->hwloc) {
        hwloc_topology_destroy(machine->hwloc);
    }
    machine->hwloc = nullptr;
}

bool topology_bind_thread(const topology *machine, int cpu) {
    hwloc_obj_t target = cpu == ANY_CPU
                             ? hwloc_get_root_obj(machine->hwloc)
                             : hwloc_get_pu_obj_by_os_index(machine->hwloc, (unsigned)cpu);
    return target && hwloc_set_cpubind(machine->hwloc, target->cpuset, HWLOC_CPUBIND_THREAD) == 0;
}

int topology_thread_cpus(const topology *machine, int cpus[], int room) {
    hwloc_bitmap_t bound = hwloc_bitmap_alloc();
    int count = 0;
    if (bound && machine->is_real &&
        hwloc_get_cpubind(machine->hwloc, bound, HWLOC_CPUBIND_THREAD) == 0) {
        for (int cpu = hwloc_bitmap_first(bound); cpu >= 0 && count < room;
             cpu = hwloc_bitmap_next(bound, cpu)) {
            cpus[count++] = cpu;
        }
    }
    hwloc_bitmap_free(bound);
    return count;
}

bool topology_has_node(const topology *machine, int node) {
    return hwloc_bitmap_isset(hwloc_topology_get_allowed_nodeset(machine->hwloc), (unsigned)node);
}

bool topology_bind_memory(const topology *machine, void *start, size_t bytes, int numa) {
    /* Linux already puts a page where it is first touched, and one node leaves nothing to choose.
     */
    if (numa == NUMA_LOCAL || machine->numa_nodes < 2) {
        return true;
    }
    if (numa == NUMA_INTERLEAVE) {
        return hwloc_set_area_membind(machine->hwloc, start, bytes,
                                      hwloc_get_root_obj(machine->hwloc)->cpuset,
                                      HWLOC_MEMBIND_INTERLEAVE, 0) == 0;
    }
    hwloc_obj_t node = hwloc_get_numanode_obj_by_os_index(machine->hwloc, (unsigned)numa);
    return node &&
           hwloc_set_area_membind(machine->hwloc, start, bytes, node->nodeset, HWLOC_MEMBIND_BIND,
                                  HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_STRICT) == 0;
}
