/* The words of System information. */
#include "base/text.h"
#include "present/describe/properties.h"

static void add_with_unit(RlProperties *out, const char *label, uint64_t value, const char *unit) {
    if (value)
        rl_properties_addf(out, label, "%s %s", rl_text_count(value).text, unit);
    else
        rl_properties_add(out, label, NULL);
}

static void add_bytes(RlProperties *out, const char *label, uint64_t bytes) {
    rl_properties_add(out, label, bytes ? rl_text_bytes(bytes).text : NULL);
}

static void add_id(RlProperties *out, const char *label, uint64_t id) {
    rl_properties_add(out, label, id ? rl_text_address(id).text : NULL);
}

static void describe_gpu(RlProperties *out, const RlSystemInfo *system) {
    rl_properties_section(out, "GPU");
    rl_properties_add(out, "GPU name", system->gpu_name);
    add_id(out, "Vendor ID", system->gpu_vendor_id);
    add_id(out, "Device ID", system->gpu_device_id);
    add_id(out, "Revision ID", system->gpu_revision_id);
    add_with_unit(out, "Shader clock", system->shader_clock_mhz, "MHz");
    add_with_unit(out, "Highest shader clock", system->max_shader_clock_mhz, "MHz");

    rl_properties_section(out, "GPU memory");
    add_bytes(out, "Size", system->gpu_memory_bytes);
    rl_properties_add(out, "Type", system->gpu_memory_type);
    add_with_unit(out, "Bus width", system->gpu_memory_bus_bits, "bits");
    if (system->gpu_memory_bytes_per_second)
        rl_properties_addf(
            out, "Bandwidth", "%s GB/s",
            rl_text_fixed((double)system->gpu_memory_bytes_per_second / 1e9, 1).text);
    else
        rl_properties_add(out, "Bandwidth", NULL);
    add_with_unit(out, "Memory clock", system->memory_clock_mhz, "MHz");
    add_with_unit(out, "Highest memory clock", system->max_memory_clock_mhz, "MHz");
}

static void describe_host(RlProperties *out, const RlSystemInfo *system) {
    rl_properties_section(out, "Driver and API");
    rl_properties_add(out, "Driver", system->driver_name);
    rl_properties_add(out, "Driver version", system->driver_version);
    rl_properties_add(out, "API", system->api);
    rl_properties_add(out, "API version", system->api_version);

    rl_properties_section(out, "Host");
    rl_properties_add(out, "CPU", system->cpu_name);
    add_with_unit(out, "CPU clock", system->cpu_clock_mhz, "MHz");
    add_with_unit(out, "Physical cores", system->cpu_physical_cores, "cores");
    add_with_unit(out, "Logical cores", system->cpu_logical_cores, "threads");
    add_bytes(out, "System memory", system->system_memory_bytes);
    rl_properties_add(out, "System memory type", system->system_memory_type);
    rl_properties_add(out, "Operating system", system->os_name);
}

static void describe_settings(RlProperties *out, const RlCapture *capture, bool overrides) {
    rl_properties_section(out, overrides ? "Driver overrides" : "Driver experiments");
    for (uint32_t i = 0; i < capture->experiment_count; i++) {
        const RlExperiment *setting = &capture->experiments[i];
        if (setting->is_override != overrides)
            continue;
        g_autoptr(GString) label = g_string_new(NULL);
        if (overrides && setting->component)
            g_string_append_printf(label, "%s / ", setting->component);
        if (setting->group)
            g_string_append_printf(label, "%s / ", setting->group);
        g_string_append(label, setting->name ? setting->name : "Unnamed");
        rl_properties_add(out, label->str, setting->value)->tooltip =
            rl_properties_keep(out, setting->description);
    }
}

RlProperties *rl_describe_system(const RlCapture *capture) {
    RlProperties *out = rl_properties_new();
    rl_properties_section(out, "Capture");
    rl_properties_add(out, "Format", capture->format);
    rl_properties_add(out, "Application", capture->system.application);
    if (capture->system.engine)
        rl_properties_add(out, "Engine", capture->system.engine);
    rl_properties_add(out, "Source of these facts",
                      capture->system.simulated ? "Simulated: they describe no real machine"
                                                : "As reported when it was captured");
    if (rl_capture_has_software_driver(capture))
        rl_properties_add(out, "Times", "Unreliable: the driver ran on the CPU");
    describe_gpu(out, &capture->system);
    describe_host(out, &capture->system);
    describe_settings(out, capture, false);
    describe_settings(out, capture, true);
    return out;
}
