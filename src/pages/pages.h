/* Each of these fills a document with one command's result. The arguments must outlive it. */
#ifndef KTICKS_PAGES_PAGES_H
#define KTICKS_PAGES_PAGES_H

#include "analysis/annotate.h"
#include "analysis/compare.h"
#include "analysis/trail.h"
#include "document/document.h"

#define DEFAULT_SCREEN_ROWS 25

void page_ranking(struct document *document, const struct profile *profile);
void page_comparison(struct document *document, const struct profile *a, const struct profile *b,
		     const struct comparison *comparison);
void page_modules(struct document *document, const struct profile *profile);
void page_annotations(struct document *document, const struct profile *profile,
		      const struct annotation *annotations, size_t count);
/* The part of that page which is about one function. */
void show_annotation(struct document *document, const struct annotation *annotation);
void page_timeline(struct document *document, const struct profile *profile,
		   const struct timeline *timeline);
void page_triage(struct document *document, const struct profile *profile,
		 const struct findings *findings);

/* Where the keys of watch have led. */
struct explorer {
	struct trail trail; /* drawing scrolls it, to keep its cursor in sight */
	bool shows_notes;
};

/*
 * Only for a screen, within whose height a table keeps. The document must have its profile, its
 * findings and any earlier interval. Returns how many lines head it.
 */
size_t page_watch(struct document *document, struct explorer *explorer);

#endif
