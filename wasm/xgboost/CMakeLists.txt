# XGBoost for wasm, unpatched, less the parts that a tree head never uses. It is a project of its
# own, so that it is compiled once, into the cache (tools/setup/xgboost.ts).
cmake_minimum_required(VERSION 3.22)
project(xgboost LANGUAGES CXX)
set(XGBOOST_SOURCE "" CACHE PATH "The folder cpp_src of XGBoost's source archive")

file(GLOB_RECURSE sources ${XGBOOST_SOURCE}/src/*.cc)
list(FILTER sources EXCLUDE REGEX
     "/src/(cli_main|c_api/coll_|linear/|gbm/gblinear|metric/(auc|.*_metric))[^/]*$")
list(FILTER sources EXCLUDE REGEX
     "/src/objective/(adaptive|aft_obj|hinge|lambdarank_obj|quantile_obj|regression_obj).cc$")
list(FILTER sources EXCLUDE REGEX "/src/tree/updater_(approx|colmaker|prune|refresh|sync).cc$")
file(GLOB dmlc_sources ${XGBOOST_SOURCE}/dmlc-core/src/*.cc
     ${XGBOOST_SOURCE}/dmlc-core/src/io/*.cc)
list(FILTER dmlc_sources EXCLUDE REGEX "/(azure|hdfs|s3)_filesys.cc$")

# XGBoost's registries name a symbol in each file that adds to them, so those left out need theirs.
set(tags "#include <dmlc/registry.h>\n")
macro(add_tags namespace)
  foreach(tag ${ARGN})
    string(APPEND tags "namespace xgboost::${namespace} { DMLC_REGISTRY_FILE_TAG(${tag}) }\n")
  endforeach()
endmacro()
add_tags(gbm gblinear)
add_tags(metric auc elementwise_metric multiclass_metric rank_metric survival_metric)
add_tags(obj hinge_obj lambdarank_obj quantile_obj regression_obj)
add_tags(tree updater_approx updater_colmaker updater_prune updater_refresh updater_sync)
file(CONFIGURE OUTPUT tags.cc CONTENT "${tags}")

include_directories(${XGBOOST_SOURCE}/include ${XGBOOST_SOURCE}/dmlc-core/include)
add_compile_options(-std=c++17 -Os -w -fwasm-exceptions -msimd128 -ffp-contract=off
                    -ffile-prefix-map=${XGBOOST_SOURCE}/=)
add_compile_definitions(NDEBUG DMLC_LOG_STACK_TRACE=0)

add_library(dmlc OBJECT ${dmlc_sources})
add_library(xgboost STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/tags.cc $<TARGET_OBJECTS:dmlc>)
target_compile_definitions(xgboost PRIVATE DMLC_LOG_CUSTOMIZE=1)

# Most of the time goes into headers, which a unity build reads once for many files.
set_target_properties(xgboost dmlc PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 20)
list(FILTER sources INCLUDE REGEX "/(gbm|metric|objective|predictor|tree_updater).cc$")
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
