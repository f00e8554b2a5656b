# Finds every library and gathers them in one target. All are linked statically: a shared one costs start-up time, and
# could clash with the copy that an application's native code loads.

function(jlaunch_find_header variable header package)
  find_path(${variable} ${header} ${ARGN})
  if(NOT ${variable})
    message(FATAL_ERROR "${header} is missing. Install ${package}, or run tests/setup to install everything.")
  endif()
endfunction()

function(jlaunch_find_archive variable name package)
  find_library(${variable} lib${name}.a)
  if(NOT ${variable})
    message(FATAL_ERROR "lib${name}.a is missing. Install ${package}, or run tests/setup to install everything.")
  endif()
endfunction()

file(GLOB installed_jdks /usr/lib/jvm/*/include)
jlaunch_find_header(JNI_INCLUDE jvmti.h default-jdk-headless HINTS $ENV{JAVA_HOME}/include ${installed_jdks})
jlaunch_find_header(FMT_INCLUDE fmt/core.h libfmt-dev)
jlaunch_find_header(TOML_INCLUDE toml++/toml.h libtomlplusplus-dev)
jlaunch_find_header(JSON_INCLUDE nlohmann/json.hpp nlohmann-json3-dev)
jlaunch_find_archive(CRYPTO_ARCHIVE crypto libssl-dev)
jlaunch_find_archive(DEFLATE_ARCHIVE deflate libdeflate-dev)
jlaunch_find_archive(PUGIXML_ARCHIVE pugixml libpugixml-dev)
jlaunch_find_archive(MINIZIP_ARCHIVE minizip libminizip-dev)
jlaunch_find_archive(Z_ARCHIVE z zlib1g-dev)
find_package(Threads REQUIRED)

# fmt and toml++ come as headers; compiling their bodies once keeps every other file quick to build.
add_library(jlaunch_libraries STATIC launcher/base/libraries/fmt.cpp launcher/base/libraries/toml.cpp)
set_target_properties(jlaunch_libraries PROPERTIES UNITY_BUILD OFF)
target_include_directories(jlaunch_libraries SYSTEM PUBLIC
  ${JNI_INCLUDE} ${JNI_INCLUDE}/linux ${FMT_INCLUDE} ${TOML_INCLUDE} ${JSON_INCLUDE})
# GCC 13 and later warn, wrongly, inside fmt 9.
target_compile_options(jlaunch_libraries PRIVATE -w)
target_compile_definitions(jlaunch_libraries PUBLIC TOML_HEADER_ONLY=0)
target_link_libraries(jlaunch_libraries PUBLIC
  ${CRYPTO_ARCHIVE} ${DEFLATE_ARCHIVE} ${PUGIXML_ARCHIVE} ${MINIZIP_ARCHIVE} ${Z_ARCHIVE}
  Threads::Threads ${CMAKE_DL_LIBS})

# Not every libcrypto.a has this routine, and a weak reference alone would not take it from one that does.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES ${CRYPTO_ARCHIVE} Threads::Threads ${CMAKE_DL_LIBS})
check_cxx_source_compiles([[extern "C" void sha256_multi_block(); int main() { sha256_multi_block(); }]]
  CRYPTO_HAS_MULTI_BLOCK)
unset(CMAKE_REQUIRED_LIBRARIES)
if(CRYPTO_HAS_MULTI_BLOCK)
  target_link_options(jlaunch_libraries PUBLIC LINKER:--undefined=sha256_multi_block)
endif()
