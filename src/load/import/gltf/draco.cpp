#include "load/import/gltf/draco.h"

#include <draco/compression/decode.h>

#include <cstdio>

struct RlDracoMesh {
    draco::Mesh mesh;
};

RlDracoMesh *rl_draco_decode(const uint8_t *data, size_t size, RlError *error) {
    try {
        auto decoded = std::make_unique<RlDracoMesh>();
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh);
        if (status.ok())
            return decoded.release();
        std::snprintf(error->message, sizeof error->message, "%s", status.error_msg());
    } catch (const std::exception &) {
        std::snprintf(error->message, sizeof error->message, "it needs too much memory");
    }
    return nullptr;
}

void rl_draco_free(RlDracoMesh *mesh) {
    delete mesh;
}

uint32_t rl_draco_vertex_count(const RlDracoMesh *mesh) {
    return mesh->mesh.num_points();
}

uint32_t rl_draco_triangle_count(const RlDracoMesh *mesh) {
    return mesh->mesh.num_faces();
}

void rl_draco_read_indices(const RlDracoMesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
        for (draco::PointIndex corner : mesh->mesh.face(face))
            *indices++ = corner.value();
}

bool rl_draco_read_attribute(RlDracoMesh *mesh, uint32_t id, unsigned components, bool normalized,
                             float *out) {
    int32_t position = mesh->mesh.GetAttributeIdByUniqueId(id);
    if (position < 0)
        return false;
    draco::PointAttribute *attribute = mesh->mesh.attribute(position);
    attribute->set_normalized(normalized);
    uint32_t points = mesh->mesh.num_points();
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < points)
        return false;
    for (draco::PointIndex point(0); point < points; ++point, out += components) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() ||
            !attribute->ConvertValue(value, static_cast<int8_t>(components), out))
            return false;
    }
    return true;
}
