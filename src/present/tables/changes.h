/* The structures of a comparison as a table. */
#pragma once

#include "analyze/compare/comparison.h"
#include "present/tables/table.h"

/* Row i is structure i. It keeps the comparison alive. Links lead to the side `linked`. */
RlTable *rl_table_structure_changes(RlComparison *comparison, bool with_unchanged, RlSide linked);
