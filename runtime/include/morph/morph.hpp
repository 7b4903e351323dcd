// All that the C++ from Morph needs. It is a thin layer: every built-in is in the runtime's library.
#pragma once

#include "calls.hpp"
#include "cells.hpp"
#include "numbers.hpp"
#include "runtime.hpp"
#include "strings.hpp"
#include "value.hpp"
