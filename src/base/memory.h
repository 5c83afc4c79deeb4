/* Checked allocation. None of these functions returns NULL. */
#ifndef KTICKS_BASE_MEMORY_H
#define KTICKS_BASE_MEMORY_H

#include "base/common.h"

/* The handler runs when memory is exhausted, and must not return. */
void on_out_of_memory(void (*handler)(void));

/* Zero-filled. */
void *allocate(size_t count, size_t size);
void *resize(void *array, size_t count, size_t size);

/*
 * Makes room for item number `count`. The capacity follows from the count, so
 * the array must be NULL or come from grow().
 */
void *grow(void *array, size_t count, size_t size);

/* The copy has a NUL after its last byte. */
void *copy_bytes(const void *bytes, size_t length);
char *copy_string(const char *string);

/* For sorting an array of char pointers. */
int compare_strings(const void *left, const void *right);
/* qsort, for arrays that may be empty and NULL. */
void sort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *));

#endif
