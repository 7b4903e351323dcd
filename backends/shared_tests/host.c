/* Stands in for the runtime. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

uint8_t pending;

void print_int(int64_t value) { printf("%lld\n", (long long)value); }
void print_float(double value) { printf("%g\n", value); }
void print_bool(bool value) { printf("%d\n", value); }
void print_text(const char *text) { puts(text); }
void set_pending(bool value) { pending = value; }
int64_t sum(int32_t count, const int64_t *words) { return count ? words[0] + sum(count - 1, words + 1) : 0; }
