# cmake -S . -B build && cmake --build build && build/shop
cmake_minimum_required(VERSION 3.16)
project(shop CXX)

find_program(MORPH morph)
if(NOT MORPH)
  message(FATAL_ERROR "morph is not on the PATH; name it with -DMORPH=...")
endif()
# The flags name files that belong to this version of Morph.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${MORPH}")
foreach(kind cxxflags libs)
  execute_process(COMMAND "${MORPH}" config --${kind} OUTPUT_VARIABLE line)
  separate_arguments(morph_${kind} UNIX_COMMAND "${line}")
endforeach()

add_custom_command(
  OUTPUT orders.cpp orders.hpp
  COMMAND "${MORPH}" "${CMAKE_CURRENT_SOURCE_DIR}/orders.ts" --to cpp --lib -o orders.cpp
  DEPENDS orders.ts "${MORPH}"
  VERBATIM)
add_library(orders STATIC orders.cpp)
target_include_directories(orders PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(orders PUBLIC ${morph_cxxflags})
target_link_libraries(orders PUBLIC ${morph_libs})

add_executable(shop main.cpp)
target_link_libraries(shop PRIVATE orders)
