// A random regression as a job array, in which each task takes a run of consecutive seeds.
#pragma once

#include "app/slurm.hpp"
#include "testbench/random/regression.hpp"

namespace hydrate {

// Keeps each finished share until all are in, so that the same command resumes after an interruption.
RegressionResult run_regression_on_slurm(const RegressionPlan& plan, const Workers& workers,
                                         const std::vector<std::string>& command_line,
                                         const Progress& progress);

// The plan's seeds are replaced by those of the task's file.
void run_regression_task(RegressionPlan plan, const std::filesystem::path& task, const Progress& progress);

}  // namespace hydrate
