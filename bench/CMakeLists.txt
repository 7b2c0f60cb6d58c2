file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(riffle_bench ${sources})
target_link_libraries(riffle_bench PRIVATE riffle_internal)
