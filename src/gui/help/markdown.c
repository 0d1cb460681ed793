#include "gui/help/markdown.h"

#include "gui/widgets/basics.h"

#include <md4c.h>
#include <string.h>

/* A cell with more characters than this wraps, and its column takes the spare width. */
enum { SHORT_CELL = 24 };

typedef struct {
    GtkBox *page;
    RlFollowLink *follow;
    void *data;
    GString *markup, *plain; /* The text of the open block. */
    const char *link_end;
    GtkGrid *table;
    int row, column;
    unsigned item_number; /* Of the next item of an ordered list, or else 0. */
} Builder;

static void clear_text(Builder *builder) {
    g_string_truncate(builder->markup, 0);
    g_string_truncate(builder->plain, 0);
}

static GtkWidget *take_label(Builder *builder, const char *classes) {
    GtkWidget *label = rl_paragraph_new("", classes);
    gtk_label_set_markup(GTK_LABEL(label), builder->markup->str);
    g_signal_connect_swapped(label, "activate-link", G_CALLBACK(builder->follow), builder->data);
    clear_text(builder);
    return label;
}

static void add_heading(Builder *builder, unsigned level) {
    g_autoptr(GString) anchor = g_string_new("");
    for (const char *c = builder->plain->str; *c; c++)
        if (g_ascii_isalnum(*c) || strchr(" -_", *c))
            g_string_append_c(anchor, *c == ' ' ? '-' : g_ascii_tolower(*c));
    GtkWidget *label = take_label(builder, level == 1   ? "title-1"
                                           : level == 2 ? "title-3"
                                                        : "heading");
    gtk_widget_set_name(label, anchor->str);
    gtk_widget_set_margin_top(label, level == 1 ? 0 : 12);
    gtk_box_append(builder->page, label);
}

static void add_code(Builder *builder) {
    GtkWidget *label =
        rl_paragraph_new(g_strchomp(builder->plain->str), "card padded monospace manual-code");
    gtk_label_set_selectable(GTK_LABEL(label), TRUE);
    gtk_box_append(builder->page, label);
    clear_text(builder);
}

static void add_item(Builder *builder) {
    g_autofree char *mark =
        builder->item_number ? g_strdup_printf("%u.", builder->item_number++) : g_strdup("•");
    GtkWidget *item = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8),
              *bullet = rl_label_new(mark, NULL);
    gtk_widget_set_valign(bullet, GTK_ALIGN_START);
    gtk_box_append(GTK_BOX(item), bullet);
    gtk_box_append(GTK_BOX(item), take_label(builder, NULL));
    gtk_box_append(builder->page, item);
}

static void add_cell(Builder *builder, bool is_header) {
    bool wraps = g_utf8_strlen(builder->plain->str, -1) > SHORT_CELL || is_header;
    GtkLabel *label = GTK_LABEL(take_label(builder, is_header ? "heading" : NULL));
    gtk_label_set_wrap(label, wraps);
    gtk_label_set_yalign(label, 0);
    gtk_widget_set_hexpand(GTK_WIDGET(label), wraps);
    if (wraps && !is_header)
        gtk_label_set_width_chars(label, SHORT_CELL / 2);
    gtk_grid_attach(builder->table, GTK_WIDGET(label), builder->column++, builder->row, 1, 1);
}

static void add_picture(Builder *builder, const MD_ATTRIBUTE *source) {
    g_autofree char *path =
        g_strdup_printf(RL_MANUAL_RESOURCES "%.*s", (int)source->size, source->text);
    g_autoptr(GdkTexture) texture = gdk_texture_new_from_resource(path);
    GtkWidget *picture = gtk_picture_new_for_paintable(GDK_PAINTABLE(texture));
    gtk_picture_set_alternative_text(GTK_PICTURE(picture), builder->plain->str);
    gtk_box_append(builder->page, picture);
    clear_text(builder);
}

static int enter_block(MD_BLOCKTYPE type, void *detail, void *data) {
    Builder *builder = data;
    if (type == MD_BLOCK_UL || type == MD_BLOCK_OL) {
        builder->item_number = type == MD_BLOCK_OL ? ((MD_BLOCK_OL_DETAIL *)detail)->start : 0;
    } else if (type == MD_BLOCK_TABLE) {
        builder->table = GTK_GRID(gtk_grid_new());
        builder->row = 0;
        rl_add_classes(GTK_WIDGET(builder->table), "card manual-table");
        gtk_box_append(builder->page, GTK_WIDGET(builder->table));
    }
    return 0;
}

static int leave_block(MD_BLOCKTYPE type, void *detail, void *data) {
    Builder *builder = data;
    if (type == MD_BLOCK_H) {
        add_heading(builder, ((MD_BLOCK_H_DETAIL *)detail)->level);
    } else if (type == MD_BLOCK_CODE) {
        add_code(builder);
    } else if (type == MD_BLOCK_TH || type == MD_BLOCK_TD) {
        add_cell(builder, type == MD_BLOCK_TH);
    } else if (type == MD_BLOCK_TR) {
        builder->row++;
        builder->column = 0;
    } else if (type == MD_BLOCK_LI && builder->plain->len > 0) {
        add_item(builder);
    } else if (builder->plain->len > 0) {
        gtk_box_append(builder->page, take_label(builder, NULL));
    }
    return 0;
}

static const char *tag_of(MD_SPANTYPE type) {
    return type == MD_SPAN_EM       ? "i"
           : type == MD_SPAN_STRONG ? "b"
           : type == MD_SPAN_CODE   ? "tt"
                                    : NULL;
}

static int enter_span(MD_SPANTYPE type, void *detail, void *data) {
    Builder *builder = data;
    if (type == MD_SPAN_A) {
        const MD_ATTRIBUTE *target = &((MD_SPAN_A_DETAIL *)detail)->href;
        g_autofree char *link = g_markup_escape_text(target->text, target->size);
        bool inside = !strchr(link, '/');
        builder->link_end = inside ? "</a>" : "";
        if (inside)
            g_string_append_printf(builder->markup, "<a href=\"%s\">", link);
    } else if (tag_of(type)) {
        g_string_append_printf(builder->markup, "<%s>", tag_of(type));
    }
    return 0;
}

static int leave_span(MD_SPANTYPE type, void *detail, void *data) {
    Builder *builder = data;
    if (type == MD_SPAN_A)
        g_string_append(builder->markup, builder->link_end);
    else if (type == MD_SPAN_IMG)
        add_picture(builder, &((MD_SPAN_IMG_DETAIL *)detail)->src);
    else if (tag_of(type))
        g_string_append_printf(builder->markup, "</%s>", tag_of(type));
    return 0;
}

static int add_text(MD_TEXTTYPE type, const MD_CHAR *text, MD_SIZE size, void *data) {
    Builder *builder = data;
    g_autofree char *plain = type == MD_TEXT_SOFTBR ? g_strdup(" ") : g_strndup(text, size);
    g_autofree char *escaped = g_markup_escape_text(plain, -1);
    g_string_append(builder->plain, plain);
    g_string_append(builder->markup, escaped);
    return 0;
}

void rl_markdown_append(GtkBox *page, const char *markdown, RlFollowLink *follow, void *data) {
    static const MD_PARSER parser = {
        0,       MD_FLAG_TABLES | MD_FLAG_NOHTML, enter_block, leave_block, enter_span, leave_span,
        add_text};
    g_autoptr(GString) markup = g_string_new("");
    g_autoptr(GString) plain = g_string_new("");
    Builder builder = {page, follow, data, markup, plain};
    md_parse(markdown, (MD_SIZE)strlen(markdown), &parser, &builder);
}
