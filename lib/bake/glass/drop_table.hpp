#pragma once

#include "bake/output.hpp"
#include "glass/history.hpp"

// `drops`: a CSV file for each frame, with a row for each drop.
namespace riffle {

FileOutput plan_drop_tables(int frames, double most_drops);

void write_drop_tables(Sink& sink, const glass::History& history, int frames);

}  // namespace riffle
