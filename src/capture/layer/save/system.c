/* System information: the GPU from its driver, and the host from the kernel. */
#include "capture/layer/save/save.h"

#include "capture/layer/options.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

enum { TEXT_BYTES = 256 };

/* The value on the first line of a file that starts with `key`, without quotes; or NULL. */
static const char *read_value(const char *path, const char *key, char value[TEXT_BYTES]) {
    FILE *file = fopen(path, "re");
    const char *found = NULL;
    while (file && !found && fgets(value, TEXT_BYTES, file)) {
        if (strncmp(value, key, strlen(key)) != 0)
            continue;
        char *start = value + strlen(key);
        start += strspn(start, " \t:=\"");
        start[strcspn(start, "\"\n")] = 0;
        found = start;
    }
    if (file)
        fclose(file);
    return found && *found ? found : NULL;
}

/* 0 if there is none. */
static uint64_t read_number(const char *path, const char *key) {
    char text[TEXT_BYTES];
    const char *value = read_value(path, key, text);
    return value ? strtoull(value, NULL, 10) : 0;
}

/* Counts the threads that come first among those of their core. */
static uint64_t count_cores(uint64_t threads) {
    uint64_t cores = 0;
    for (unsigned thread = 0; thread < threads; thread++) {
        char path[96], text[TEXT_BYTES];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%u/topology/thread_siblings_list",
                 thread);
        const char *siblings = read_value(path, "", text);
        cores += siblings && strtoul(siblings, NULL, 10) == thread;
    }
    return cores;
}

static uint64_t system_count(int name) {
    long count = sysconf(name);
    return count > 0 ? (uint64_t)count : 0;
}

static void name_system(char *name, size_t size) {
    char text[TEXT_BYTES];
    const char *release = read_value("/etc/os-release", "PRETTY_NAME", text);
    struct utsname kernel = {0};
    uname(&kernel);
    snprintf(name, size, "%s%s%s %s", release ? release : "", release ? ", " : "", kernel.sysname,
             kernel.release);
}

void rl_save_system(RlWriter *writer, const RlGpuFacts *gpu) {
    char version[32], cpu[TEXT_BYTES], os[2 * TEXT_BYTES];
    snprintf(version, sizeof version, "%u.%u.%u", VK_API_VERSION_MAJOR(gpu->api_version),
             VK_API_VERSION_MINOR(gpu->api_version), VK_API_VERSION_PATCH(gpu->api_version));
    name_system(os, sizeof os);
    uint64_t clock_khz = read_number("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "");
    const RlSystemInfo system = {
        .gpu_name = gpu->name,
        .driver_name = gpu->driver_name[0] ? gpu->driver_name : NULL,
        .driver_version = gpu->driver_version[0] ? gpu->driver_version : NULL,
        .api = "Vulkan",
        .api_version = version,
        .application = gpu->application[0] ? gpu->application : rl_options()->program,
        .gpu_vendor_id = gpu->vendor_id,
        .gpu_device_id = gpu->device_id,
        .gpu_memory_bytes = gpu->memory_bytes,
        .cpu_name = read_value("/proc/cpuinfo", "model name", cpu),
        .cpu_clock_mhz = clock_khz ? clock_khz / 1000 : read_number("/proc/cpuinfo", "cpu MHz"),
        .cpu_physical_cores = count_cores(system_count(_SC_NPROCESSORS_CONF)),
        .cpu_logical_cores = system_count(_SC_NPROCESSORS_ONLN),
        .system_memory_bytes = system_count(_SC_PHYS_PAGES) * system_count(_SC_PAGESIZE),
        .os_name = os,
        .engine = gpu->engine[0] ? gpu->engine : NULL,
        .software = gpu->software,
    };
    rl_writer_set_system(writer, &system);
}
