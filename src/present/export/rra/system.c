/* The chunks that tell RRA about the machine. Raylens itself reads its extras instead. */
#include "present/export/rra/parts.h"

#include "load/formats/rra/system.h"

#define HZ_IN_MHZ UINT64_C(1000000)

/* The number of a name in one of the format's lists; 0, its "unknown", if it is not there. */
static uint32_t number_of(const char *name, const char *(*list)(uint32_t)) {
    for (uint32_t i = 0; name && list(i); i++)
        if (g_ascii_strcasecmp(name, list(i)) == 0)
            return i;
    return 0;
}

static void write_api(const RlRraExport *rra) {
    const RlSystemInfo *system = &rra->capture->system;
    char *end = NULL;
    uint64_t major = g_ascii_strtoull(system->api_version ? system->api_version : "", &end, 10);
    uint64_t minor = *end == '.' ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
    RlBuffer data = {0};
    rl_buffer_put_u32(&data, number_of(system->api, rl_rra_api_name));
    rl_buffer_put_u32(&data, (uint32_t)(MIN(major, UINT16_MAX) | MIN(minor, UINT16_MAX) << 16));
    rl_rra_write_chunk(rra, "ApiInfo", 2, NULL, 0, &data);
}

static void write_asic(const RlRraExport *rra) {
    const RlSystemInfo *system = &rra->capture->system;
    uint8_t asic[RL_RRA_ASIC_SIZE] = {0};
    uint64_t memory_hz = system->max_memory_clock_mhz * HZ_IN_MHZ;
    uint64_t bus_rate = memory_hz * (system->gpu_memory_bus_bits / 8);
    rl_store_u64(asic + RL_RRA_ASIC_SHADER_CLOCK, system->shader_clock_mhz * HZ_IN_MHZ);
    rl_store_u64(asic + RL_RRA_ASIC_MEMORY_CLOCK, system->memory_clock_mhz * HZ_IN_MHZ);
    rl_store_u64(asic + RL_RRA_ASIC_MAX_SHADER_CLOCK, system->max_shader_clock_mhz * HZ_IN_MHZ);
    rl_store_u64(asic + RL_RRA_ASIC_MAX_MEMORY_CLOCK, memory_hz);
    rl_store_u32(asic + RL_RRA_ASIC_DEVICE_ID, (uint32_t)system->gpu_device_id);
    rl_store_u32(asic + RL_RRA_ASIC_REVISION_ID, (uint32_t)system->gpu_revision_id);
    rl_store_u64(asic + RL_RRA_ASIC_MEMORY_SIZE, system->gpu_memory_bytes);
    rl_store_u32(asic + RL_RRA_ASIC_BUS_BITS, (uint32_t)system->gpu_memory_bus_bits);
    rl_store_u32(asic + RL_RRA_ASIC_MEMORY_OPERATIONS,
                 bus_rate ? (uint32_t)(system->gpu_memory_bytes_per_second / bus_rate) : 0);
    rl_store_u32(asic + RL_RRA_ASIC_MEMORY_TYPE,
                 number_of(system->gpu_memory_type, rl_rra_memory_type_name));
    g_utf8_strncpy((char *)asic + RL_RRA_ASIC_NAME, system->gpu_name ? system->gpu_name : "",
                   (RL_RRA_ASIC_NAME_SIZE - 1) / 4);
    RlBuffer data = {0};
    rl_buffer_append(&data, asic, sizeof asic);
    rl_rra_write_chunk(rra, "AsicInfo", 3, NULL, 0, &data);
}

/* RRA takes no null in place of a string. */
static void put_text(RlJson *json, const char *key, const char *text) {
    rl_json_string(json, key, text ? text : "");
}

static void describe_cpus(RlJson *json, const RlSystemInfo *system) {
    rl_json_begin_array(json, "cpus");
    rl_json_begin_object(json, NULL);
    put_text(json, "name", system->cpu_name);
    rl_json_integer(json, "numPhysicalCores", system->cpu_physical_cores);
    rl_json_integer(json, "numLogicalCores", system->cpu_logical_cores);
    rl_json_begin_object(json, "speed");
    rl_json_integer(json, "max", system->cpu_clock_mhz);
    rl_json_end_object(json);
    rl_json_end_object(json);
    rl_json_end_array(json);
}

static void describe_system(RlJson *json, const RlCapture *capture) {
    const RlSystemInfo *system = &capture->system;
    rl_json_begin_object(json, NULL);
    rl_json_integer(json, "version", 1);
    rl_json_begin_object(json, "os");
    put_text(json, "name", system->os_name);
    rl_json_begin_object(json, "memory");
    rl_json_integer(json, "physical", system->system_memory_bytes);
    put_text(json, "name", system->system_memory_type);
    rl_json_end_object(json);
    rl_json_end_object(json);
    describe_cpus(json, system);
    rl_json_begin_object(json, "driver");
    put_text(json, "name", system->driver_name);
    put_text(json, "softwareVersion", system->driver_version);
    rl_json_end_object(json);
    rl_json_begin_array(json, "gpus");
    rl_json_begin_object(json, NULL);
    put_text(json, "name", system->gpu_name);
    rl_json_begin_object(json, "memory");
    put_text(json, "type", system->gpu_memory_type);
    rl_json_end_object(json);
    rl_json_end_object(json);
    rl_json_end_array(json);
    rl_json_end_object(json);
}

/* Each setting gets a component entry of its own; RRA merges those of one name. */
static void describe_overrides(RlJson *json, const RlCapture *capture) {
    rl_json_begin_object(json, NULL);
    rl_json_bool(json, "IsDriverExperiments", !capture->experiments[0].is_override);
    rl_json_begin_array(json, "Components");
    for (uint32_t i = 0; i < capture->experiment_count; i++) {
        const RlExperiment *experiment = &capture->experiments[i];
        rl_json_begin_line_object(json, NULL);
        rl_json_string(json, "Component", experiment->component ? experiment->component : "Driver");
        rl_json_begin_object(json, "Structures");
        rl_json_begin_array(json, experiment->group ? experiment->group : "");
        rl_json_begin_object(json, NULL);
        put_text(json, "SettingName", experiment->name);
        put_text(json, "Description", experiment->description);
        put_text(json, "UserOverride", experiment->value);
        put_text(json, "Current", experiment->value);
        rl_json_end_object(json);
        rl_json_end_array(json);
        rl_json_end_object(json);
        rl_json_end_object(json);
    }
    rl_json_end_array(json);
    rl_json_end_object(json);
}

void rl_rra_write_system(const RlRraExport *rra) {
    write_api(rra);
    write_asic(rra);
    rl_rra_write_json_chunk(rra, "SystemInfo", 1, describe_system);
    if (rra->capture->experiment_count > 0)
        rl_rra_write_json_chunk(rra, "DriverOverrides", 3, describe_overrides);
}
