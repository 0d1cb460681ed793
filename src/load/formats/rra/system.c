#include "load/formats/rra/system.h"

#include "base/text.h"
#include "load/formats/damage.h"
#include "load/formats/json.h"
#include "load/formats/reader.h"

enum { AMD_VENDOR_ID = 0x1002, HZ_IN_MHZ = 1000000 };

typedef struct {
    RlCapture *capture;
    RlSystemInfo info;
    uint32_t gpu_selector;
} Facts;

const char *rl_rra_api_name(uint32_t api) {
    static const char *const names[] = {"Generic", "DirectX 9", "DirectX 11", "DirectX 12",
                                        "Vulkan",  "OpenGL",    "OpenCL",     "Mantle",
                                        "HIP",     "Metal"};
    return api < G_N_ELEMENTS(names) ? names[api] : NULL;
}

const char *rl_rra_memory_type_name(uint32_t type) {
    static const char *const names[] = {"",     "DDR",   "DDR2",  "DDR3",   "DDR4",
                                        "DDR5", "GDDR3", "GDDR4", "GDDR5",  "GDDR6",
                                        "HBM",  "HBM2",  "HBM3",  "LPDDR4", "LPDDR5"};
    return type < G_N_ELEMENTS(names) ? names[type] : NULL;
}

static bool read_api(RlContainer *container, const RlChunk *chunk, Facts *facts, GError **error) {
    g_autoptr(GBytes) bytes = rl_container_read_data(container, chunk, error);
    if (!bytes)
        return false;
    RlReader reader = rl_reader_for_bytes(bytes, "its data");
    uint32_t api = rl_read_u32(&reader);
    unsigned major = rl_read_u16(&reader), minor = rl_read_u16(&reader);
    if (!rl_reader_check(&reader, error))
        return false;
    /* Version 1 has the first 8 of version 2's names, with Generic last. */
    facts->info.api = rl_rra_api_name(chunk->version > 1 ? api : api < 8 ? (api + 1) % 8 : RL_NONE);
    g_autofree char *version = major || minor ? g_strdup_printf("%u.%u", major, minor) : NULL;
    facts->info.api_version = rl_capture_keep_string(facts->capture, version);
    return true;
}

static bool read_asic(RlContainer *container, const RlChunk *chunk, Facts *facts, GError **error) {
    g_autoptr(GBytes) bytes = rl_container_read_data(container, chunk, error);
    if (!bytes)
        return false;
    uint8_t asic[RL_RRA_ASIC_MEMORY_TYPE + 4] = {0};
    size_t absent = chunk->version == 1 ? 8 : 0; /* Version 1 starts at the clocks. */
    RlReader reader = rl_reader_for_bytes(bytes, "its data");
    const uint8_t *stored = rl_reader_take(&reader, sizeof asic - absent, 1);
    if (!stored)
        return rl_reader_check(&reader, error);
    memcpy(asic + absent, stored, sizeof asic - absent);

    RlSystemInfo *info = &facts->info;
    uint64_t memory_hz = rl_load_u64(asic + RL_RRA_ASIC_MAX_MEMORY_CLOCK);
    facts->gpu_selector = rl_load_u32(asic);
    info->shader_clock_mhz = rl_load_u64(asic + RL_RRA_ASIC_SHADER_CLOCK) / HZ_IN_MHZ;
    info->memory_clock_mhz = rl_load_u64(asic + RL_RRA_ASIC_MEMORY_CLOCK) / HZ_IN_MHZ;
    info->max_shader_clock_mhz = rl_load_u64(asic + RL_RRA_ASIC_MAX_SHADER_CLOCK) / HZ_IN_MHZ;
    info->max_memory_clock_mhz = memory_hz / HZ_IN_MHZ;
    info->gpu_vendor_id = AMD_VENDOR_ID;
    info->gpu_device_id = rl_load_u32(asic + RL_RRA_ASIC_DEVICE_ID);
    info->gpu_revision_id = rl_load_u32(asic + RL_RRA_ASIC_REVISION_ID);
    info->gpu_memory_bytes = rl_load_u64(asic + RL_RRA_ASIC_MEMORY_SIZE);
    info->gpu_memory_bus_bits = rl_load_u32(asic + RL_RRA_ASIC_BUS_BITS);
    info->gpu_memory_bytes_per_second = memory_hz *
                                        rl_load_u32(asic + RL_RRA_ASIC_MEMORY_OPERATIONS) *
                                        (info->gpu_memory_bus_bits / 8);
    info->gpu_memory_type = rl_rra_memory_type_name(rl_load_u32(asic + RL_RRA_ASIC_MEMORY_TYPE));
    g_autofree char *name = g_strndup((const char *)asic + RL_RRA_ASIC_NAME, RL_RRA_ASIC_NAME_SIZE);
    info->gpu_name = rl_capture_keep_string(facts->capture, name);
    return true;
}

static cJSON *read_json(RlContainer *container, const RlChunk *chunk, GError **error) {
    g_autoptr(GBytes) bytes = rl_container_read_data(container, chunk, error);
    return bytes ? rl_json_parse_object(bytes, error) : NULL;
}

/* Keeps what `*field` has, if it has something. */
static void fill_text(Facts *facts, const char **field, const cJSON *object, const char *path) {
    if (!*field || !**field)
        *field = rl_capture_keep_string(facts->capture, rl_json_text_at(object, path));
}

static const cJSON *element(const cJSON *object, const char *key, uint32_t index) {
    const cJSON *array = rl_json_at(object, key);
    return cJSON_GetArrayItem(array, index < (uint32_t)cJSON_GetArraySize(array) ? (int)index : 0);
}

static void read_driver(Facts *facts, const cJSON *system) {
    const char *software = rl_json_text_at(system, "driver.softwareVersion");
    const char *packaging = rl_json_text_at(system, "driver.packagingVersion");
    g_autofree char *version = software && packaging
                                   ? g_strdup_printf("%s (%s)", software, packaging)
                                   : g_strdup(software ? software : packaging);
    facts->info.driver_version = rl_capture_keep_string(facts->capture, version);
    fill_text(facts, &facts->info.driver_name, system, "driver.name");
}

static bool read_system(RlContainer *container, const RlChunk *chunk, Facts *facts,
                        GError **error) {
    g_autoptr(cJSON) json = read_json(container, chunk, error);
    if (!json)
        return false;
    const cJSON *system = rl_json_at(json, "system") ? rl_json_at(json, "system") : json;
    const cJSON *cpu = element(system, "cpus", 0),
                *gpu = element(system, "gpus", facts->gpu_selector);
    RlSystemInfo *info = &facts->info;
    fill_text(facts, &info->os_name, system, "os.name");
    fill_text(facts, &info->system_memory_type, system, "os.memory.name");
    fill_text(facts, &info->cpu_name, cpu, "name");
    fill_text(facts, &info->gpu_name, gpu, "name");
    fill_text(facts, &info->gpu_memory_type, gpu, "memory.type");
    info->system_memory_bytes = rl_json_count_at(system, "os.memory.physical");
    info->cpu_clock_mhz = rl_json_count_at(cpu, "speed.max");
    info->cpu_physical_cores = rl_json_count_at(cpu, "numPhysicalCores");
    info->cpu_logical_cores = rl_json_count_at(cpu, "numLogicalCores");
    read_driver(facts, system);
    return true;
}

static void add_setting(RlCapture *capture, RlExperiment experiment, const cJSON *setting) {
    const cJSON *value = rl_json_at(setting, "UserOverride");
    /* An override that the driver did not take had no effect on the frame. */
    if (cJSON_IsArray(value) || cJSON_IsObject(value) ||
        !cJSON_Compare(value, rl_json_at(setting, "Current"), true) ||
        cJSON_IsFalse(rl_json_at(setting, "Supported")))
        return;
    RlShortText number = rl_text_double(value->valuedouble);
    experiment.name = rl_json_text_at(setting, "SettingName");
    experiment.description = rl_json_text_at(setting, "Description");
    experiment.value = cJSON_IsString(value)   ? value->valuestring
                       : cJSON_IsNumber(value) ? number.text
                       : cJSON_IsTrue(value)   ? "true"
                                               : "false";
    if (experiment.name && !cJSON_IsNull(value) && capture->experiment_count < RL_MAX_NOTES)
        rl_capture_add_experiment(capture, &experiment);
}

static bool read_overrides(RlContainer *container, const RlChunk *chunk, Facts *facts,
                           GError **error) {
    enum { MAX_GROUP_NAME = 256 }; /* Each setting gets a copy. */
    g_autoptr(cJSON) json = read_json(container, chunk, error);
    const cJSON *components = rl_json_at(json, "Components"), *component, *group, *setting;
    bool are_experiments = cJSON_IsTrue(rl_json_at(json, "IsDriverExperiments"));
    cJSON_ArrayForEach(component, components) {
        const cJSON *groups = rl_json_at(component, "Structures");
        g_autofree char *owner = g_strndup(rl_json_text_at(component, "Component"), MAX_GROUP_NAME);
        cJSON_ArrayForEach(group, groups) {
            g_autofree char *title = g_strndup(group->string, MAX_GROUP_NAME);
            RlExperiment shared = {.group = title && *title ? title : "Misc.",
                                   .component = owner,
                                   .is_override = !are_experiments};
            cJSON_ArrayForEach(setting, group) {
                add_setting(facts->capture, shared, setting);
            }
        }
    }
    return json != NULL;
}

bool rl_rra_system_load(RlContainer *container, bool from_radv, RlCapture *capture,
                        GError **error) {
    static const struct {
        const char *id;
        uint32_t oldest, newest;
        bool (*read)(RlContainer *, const RlChunk *, Facts *, GError **);
    } parts[] = {
        {"ApiInfo", 1, 2, read_api},
        {"AsicInfo", 1, 3, read_asic},
        {"SystemInfo", 1, 1, read_system},
        {"DriverOverrides", 2, 3, read_overrides},
    };
    Facts facts = {.capture = capture, .info.driver_name = from_radv ? "Mesa RADV" : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const RlChunk *chunk = rl_container_find(container, parts[i].id);
        g_autoptr(GError) damage = NULL;
        if (chunk && (chunk->version < parts[i].oldest || chunk->version > parts[i].newest))
            rl_capture_warn(capture,
                            "The %s chunk is left out: it has version %u; the versions supported "
                            "are %u to %u",
                            chunk->id, chunk->version, parts[i].oldest, parts[i].newest);
        else if (chunk)
            parts[i].read(container, chunk, &facts, &damage);
        if (!rl_can_go_on_after(&damage, error))
            return false;
        if (damage)
            rl_capture_report_damage(capture, "The %s chunk is lost: %s", parts[i].id,
                                     damage->message);
    }
    rl_capture_set_system(capture, &facts.info);
    return true;
}
