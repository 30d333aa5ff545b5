/* rows.h: short names for writing built-in methods, one to a line, each with its contract.
 *
 *     METHOD("length", "Q@:", data_length, .leaf = true),
 *     METHOD("getBytes:length:", "v@:^vQ", data_get_bytes, .buffer = {2, LENGTH_IN(3)}),
 *     METHOD("dataWithContentsOfFile:options:error:", "@@:@Q^@", data_read, .out = ARG(4)),
 *     METHOD("appendFormat:", "v@:@", string_append_format, .variadic = FORMAT_FOLLOWS),
 *
 * What follows the function is fields of objcrt_facts, which contract.h explains. The names have no
 * prefix, so only this project's own sources include this header. */
#ifndef OBJCRT_ROWS_H
#define OBJCRT_ROWS_H

#include <objcrt/define.h>

#define METHOD OBJCRT_METHOD
#define ARG OBJCRT_ARG

#define FIXED(count) OBJCRT_MEASURE_FIXED, (count)
#define LENGTH_IN(argument) OBJCRT_MEASURE_LENGTH, (argument)
#define RANGE_IN(argument) OBJCRT_MEASURE_RANGE, (argument)
#define ENCODING_IN(argument) OBJCRT_MEASURE_ENCODING, (argument)
#define RECEIVER_TYPE OBJCRT_MEASURE_RECEIVER_TYPE, 0

#define FORMAT_FOLLOWS OBJCRT_VARIADIC_FORMAT
#define LIST_FOLLOWS OBJCRT_VARIADIC_LIST

#endif
