// The one copy of toml++'s parser and formatter.
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
