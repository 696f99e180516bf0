#include "system/file.h"

#include <ctype.h>
#include <string.h>

/* Compares the numbers that both texts start with, whatever their length, and moves past them. */
static int compare_numbers(const char **left, const char **right) {
    *left += strspn(*left, "0");
    *right += strspn(*right, "0");
    size_t left_digits = strspn(*left, "0123456789"), right_digits = strspn(*right, "0123456789");
    if (left_digits != right_digits) return left_digits < right_digits ? -1 : 1;
    int order = strncmp(*left, *right, left_digits);
    *left += left_digits;
    *right += right_digits;
    return order;
}

int mx_name_order(const char *first, const char *second) {
    const char *left = first, *right = second;
    int order = 0;
    while (order == 0 && (*left || *right)) {
        if (isdigit((unsigned char)*left) && isdigit((unsigned char)*right))
            order = compare_numbers(&left, &right);
        else
            order = tolower((unsigned char)*left++) - tolower((unsigned char)*right++);
    }
    return order ? order : strcmp(first, second);
}
