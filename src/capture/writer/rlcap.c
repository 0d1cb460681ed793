#include "capture/writer/rlcap.h"

#include "capture/writer/buffer.h"
#include "capture/writer/rdf.h"

/* Compiled in, so that a program which links the writer needs no further library. */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t rl_rlcap_checksum(const void *data, size_t size) {
    return XXH3_64bits(data, size);
}

uint64_t rl_rlcap_header_checksum(const char *id, uint32_t version,
                                  const uint8_t header[RL_RLCAP_SIGNED_SIZE]) {
    uint8_t bytes[RL_RDF_ID_SIZE + sizeof version + RL_RLCAP_SIGNED_SIZE] = {0};
    for (size_t i = 0; i < RL_RDF_ID_SIZE && id[i]; i++)
        bytes[i] = (uint8_t)id[i];
    rl_store_u32(bytes + RL_RDF_ID_SIZE, version);
    memcpy(bytes + RL_RDF_ID_SIZE + sizeof version, header, RL_RLCAP_SIGNED_SIZE);
    return rl_rlcap_checksum(bytes, sizeof bytes);
}

const RlMetadataField rl_system_fields[] = {
    {"gpu_name", RL_FIELD_TEXT, offsetof(RlSystemInfo, gpu_name)},
    {"gpu_memory_type", RL_FIELD_TEXT, offsetof(RlSystemInfo, gpu_memory_type)},
    {"driver_name", RL_FIELD_TEXT, offsetof(RlSystemInfo, driver_name)},
    {"driver_version", RL_FIELD_TEXT, offsetof(RlSystemInfo, driver_version)},
    {"api", RL_FIELD_TEXT, offsetof(RlSystemInfo, api)},
    {"api_version", RL_FIELD_TEXT, offsetof(RlSystemInfo, api_version)},
    {"application", RL_FIELD_TEXT, offsetof(RlSystemInfo, application)},
    {"cpu_name", RL_FIELD_TEXT, offsetof(RlSystemInfo, cpu_name)},
    {"system_memory_type", RL_FIELD_TEXT, offsetof(RlSystemInfo, system_memory_type)},
    {"os_name", RL_FIELD_TEXT, offsetof(RlSystemInfo, os_name)},
    {"gpu_vendor_id", RL_FIELD_U64, offsetof(RlSystemInfo, gpu_vendor_id)},
    {"gpu_device_id", RL_FIELD_U64, offsetof(RlSystemInfo, gpu_device_id)},
    {"gpu_revision_id", RL_FIELD_U64, offsetof(RlSystemInfo, gpu_revision_id)},
    {"shader_clock_mhz", RL_FIELD_U64, offsetof(RlSystemInfo, shader_clock_mhz)},
    {"max_shader_clock_mhz", RL_FIELD_U64, offsetof(RlSystemInfo, max_shader_clock_mhz)},
    {"memory_clock_mhz", RL_FIELD_U64, offsetof(RlSystemInfo, memory_clock_mhz)},
    {"max_memory_clock_mhz", RL_FIELD_U64, offsetof(RlSystemInfo, max_memory_clock_mhz)},
    {"gpu_memory_bytes", RL_FIELD_U64, offsetof(RlSystemInfo, gpu_memory_bytes)},
    {"gpu_memory_bus_bits", RL_FIELD_U64, offsetof(RlSystemInfo, gpu_memory_bus_bits)},
    {"gpu_memory_bytes_per_second", RL_FIELD_U64,
     offsetof(RlSystemInfo, gpu_memory_bytes_per_second)},
    {"cpu_clock_mhz", RL_FIELD_U64, offsetof(RlSystemInfo, cpu_clock_mhz)},
    {"cpu_physical_cores", RL_FIELD_U64, offsetof(RlSystemInfo, cpu_physical_cores)},
    {"cpu_logical_cores", RL_FIELD_U64, offsetof(RlSystemInfo, cpu_logical_cores)},
    {"system_memory_bytes", RL_FIELD_U64, offsetof(RlSystemInfo, system_memory_bytes)},
    {"simulated", RL_FIELD_BOOL, offsetof(RlSystemInfo, simulated)},
    {"engine", RL_FIELD_TEXT, offsetof(RlSystemInfo, engine)},
    {"software", RL_FIELD_BOOL, offsetof(RlSystemInfo, software)},
    {NULL},
};

const RlMetadataField rl_experiment_fields[] = {
    {"group", RL_FIELD_TEXT, offsetof(RlExperiment, group)},
    {"name", RL_FIELD_TEXT, offsetof(RlExperiment, name)},
    {"value", RL_FIELD_TEXT, offsetof(RlExperiment, value)},
    {"description", RL_FIELD_TEXT, offsetof(RlExperiment, description)},
    {"component", RL_FIELD_TEXT, offsetof(RlExperiment, component)},
    {"is_override", RL_FIELD_BOOL, offsetof(RlExperiment, is_override)},
    {NULL},
};
