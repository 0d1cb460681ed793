#include "load/import/draco-encoder.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

GBytes *rl_test_draco_encode(const float *corners, unsigned triangles) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(triangles));
    int positions = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    for (draco::FaceIndex face(0); face < triangles; ++face, corners += 9)
        builder.SetAttributeValuesForFace(positions, face, corners, corners + 3, corners + 6);
    draco::EncoderBuffer buffer;
    g_assert_true(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return g_bytes_new(buffer.data(), buffer.size());
}
