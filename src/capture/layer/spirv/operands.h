/* Follows the two opaque operands of a ray, its TLAS and its query, back to where they came from.
 * Neither can be turned into a number, so each variable or parameter that holds one gets a
 * companion variable: for a TLAS with the name it was bound by, for a query with its ticket. */
#pragma once

#include "capture/layer/spirv/builder.h"

typedef struct {
    RlBuilder *builder;
    uint32_t *companions; /* By id. For a load of a TLAS, the name that it had then. */
} RlOperands;

/* Keep the companions in step with an instruction of the shader. */
void rl_operands_before(RlOperands *operands, RlInstruction instruction);
void rl_operands_after(RlOperands *operands, RlInstruction instruction);

/* A uvec3: RL_TLAS_*, then the two words of RlLogArguments.tlas. */
uint32_t rl_operands_tlas_name(RlOperands *operands, uint32_t tlas);

/* `pointer` if it is a query's variable or parameter. Refuses anything else, and gives 0. */
uint32_t rl_operands_query(RlOperands *operands, uint32_t pointer);
/* The variable that holds the ticket of such a query. */
uint32_t rl_operands_ticket(RlOperands *operands, uint32_t query);
