// The families of register calls.
#pragma once
