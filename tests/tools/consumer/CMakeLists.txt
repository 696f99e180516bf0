cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

add_executable(app main.c)
include(example.cmake) # from docs/building.md
