#include "text-grid.h"

#include "base/output-file.h"
#include "base/text.h"

#include <math.h>

bool rl_text_grid_write(uint32_t triangles, const char *path, GError **error) {
    g_autoptr(RlOutputFile) file = rl_output_file_open(path, error);
    if (!file)
        return false;
    FILE *out = rl_output_file_stream(file);
    bool ply = g_str_has_suffix(path, ".ply");
    uint32_t side = (uint32_t)ceil(sqrt(triangles / 2.0)), row = side + 1;
    if (ply)
        fprintf(out,
                "ply\nformat ascii 1.0\nelement vertex %u\n"
                "property float x\nproperty float y\nproperty float z\n"
                "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
                row * row, 2 * side * side);
    for (uint32_t z = 0; z < row; z++)
        for (uint32_t x = 0; x < row; x++)
            fprintf(out, "%s%u %s %u\n", ply ? "" : "v ", x,
                    rl_text_fixed(sin(x / 7.0) * cos(z / 5.0), 4).text, z);
    for (uint32_t cell = 0; cell < side * side; cell++) {
        uint32_t at = cell + cell / side + !ply; /* OBJ counts vertices from 1. */
        fprintf(out, "%c %u %u %u\n", ply ? '3' : 'f', at, at + row, at + 1);
        fprintf(out, "%c %u %u %u\n", ply ? '3' : 'f', at + 1, at + row, at + row + 1);
    }
    return rl_output_file_commit(file, error);
}
