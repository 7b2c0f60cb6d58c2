#pragma once

#include <cstdint>
#include <span>

#include "river/stepper.hpp"

namespace riffle::river {

/// Cells are stepped in chunks of one row by this many columns, whatever the vector width.
inline constexpr int chunk_width = max_lanes;

/// Which chunks of a row have to be stepped, a bit each.
using ChunkWord = std::uint64_t;
inline constexpr int chunks_per_word = 64;

inline void mark_chunk(ChunkWord* row, unsigned chunk, bool is_live = true) {
  row[chunk / chunks_per_word] |= static_cast<ChunkWord>(is_live) << (chunk % chunks_per_word);
}

struct Step {
  const Problem* problem;
  const State* before;
  State* after;
  const Grid<ChunkWord>* live_before;
  Grid<ChunkWord>* live_after;
  float step_over_cell;  // Δt/Δx
  Flow* mean;            // null on steps that are not sampled
  float mean_weight;     // of `before` in the running mean
};

/// Steps the chunks in rows [first, last) that are in reach of water, and marks those that hold it afterwards.
/// Returns the fastest signal speed among them.
float step_rows(const Step& step, int first, int last);

}  // namespace riffle::river
