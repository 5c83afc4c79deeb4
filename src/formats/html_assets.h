/* The build makes these from src/web, in the form that src/web/embed describes. */
#ifndef KTICKS_FORMATS_HTML_ASSETS_H
#define KTICKS_FORMATS_HTML_ASSETS_H

extern const unsigned char html_style[], html_script[];

#endif
