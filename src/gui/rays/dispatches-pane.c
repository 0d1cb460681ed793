/* Ray Dispatches: ties the filter, the heat map, its statistics and the tables together. */
#include "analyze/frame/location-object.h"
#include "analyze/frame/pixel.h"
#include "gui/pane.h"
#include "gui/rays/dispatch-tables.h"
#include "gui/rays/filter-panel.h"
#include "gui/rays/layout-bar.h"
#include "gui/rays/map-save.h"
#include "gui/rays/map-view.h"
#include "gui/rays/picture-caption.h"
#include "gui/rays/statistics-panel.h"
#include "gui/rays/style-bar.h"
#include "gui/settings.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/notices.h"
#include "present/describe/selection.h"

G_DECLARE_FINAL_TYPE(RlDispatchesPane, rl_dispatches_pane, RL, DISPATCHES_PANE, RlPane)

struct _RlDispatchesPane {
    RlPane parent;
    RlStyleBar *style_bar;
    GtkToggleButton *replay, *beside;
    RlLayoutBar *layout_bar;
    GtkLabel *caveats, *agreement, *readout, *chosen, *object_title;
    GtkWidget *body, *empty, *retry, *whole, *object_box;
    RlMapView *map;
    RlPictureCaption *caption;
    RlFilterPanel *filter;
    RlStatisticsPanel *statistics;
    RlDispatchTables *tables;

    uint32_t dispatch, pixel; /* As last shown. */
    RlSelectedObject object;
    RlMapPicture *picture; /* What is on screen, less its image, which the map has taken. */
};

G_DEFINE_FINAL_TYPE(RlDispatchesPane, rl_dispatches_pane, RL_TYPE_PANE)

static const RlShortcut shortcuts[] = {
    {"Choose a launch", "Left Right Up Down"},
    {"Move 16 launches", "<Control>Left <Control>Right <Control>Up <Control>Down"},
    {"Inspect the launch", "Return"},
    {"Inspect a launch", NULL, "Double click"},
    {"List the pixel's rays in every pass", "<Control>m"},
    {"Go to the worst launch", "<Control>j"},
    {"Choose a region", "<Shift>Left <Shift>Right <Shift>Up <Shift>Down"},
    {"Choose a region", NULL, "Drag"},
    {"Zoom to the region", "z"},
    {"Clear the region", "Escape"},
    {"Clear the region", NULL, "Right click"},
    {"Zoom", "plus minus"},
    {"Zoom", NULL, "Scroll"},
    {"Pan", NULL, "Right, middle or Shift drag"},
    {"Fit the map", "Home"},
    {"Save as PNG", "<Control><Shift>p"},
    {0},
};

static const RlDispatch *dispatch_of(RlDispatchesPane *self) {
    return &rl_pane_capture(RL_PANE(self))->dispatches[self->dispatch];
}

static uint32_t chosen_launch(RlDispatchesPane *self) {
    return rl_pane_location(RL_PANE(self))->launch;
}

static RlMapOrder order_of(RlDispatchesPane *self) {
    RlHeatStyle style = rl_style_bar_style(self->style_bar);
    style.range = rl_statistics_panel_range(self->statistics);
    RlRaySelection selection = rl_pane_ray_filter(RL_PANE(self));
    selection.object = self->object;
    return (RlMapOrder){
        .analysis = rl_pane_analysis(RL_PANE(self)),
        .dispatch = self->dispatch,
        .selection = selection,
        .layout = rl_layout_bar_layout(self->layout_bar),
        .as_picture = rl_layout_bar_as_picture(self->layout_bar),
        .style = style,
        .replay = gtk_toggle_button_get_active(self->replay),
    };
}

static void set_or_hide(GtkLabel *label, const char *text) {
    g_autofree char *shown = rl_shorten(text ? text : "", 600);
    gtk_label_set_text(label, shown);
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

static char *launch_text(RlDispatchesPane *self, uint32_t launch) {
    if (!self->picture || launch >= self->picture->map->launches)
        return NULL;
    return rl_map_picture_text(self->picture, dispatch_of(self), launch);
}

static void show_pointed(RlDispatchesPane *self) {
    g_autofree char *text = launch_text(self, rl_map_view_pointed(self->map));
    set_or_hide(self->readout, text);
}

static void show_chosen(RlDispatchesPane *self) {
    g_autofree char *text = launch_text(self, chosen_launch(self));
    gtk_label_set_text(self->chosen, text ? text : "Click a pixel, or drag a region");
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->chosen), text);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->map), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   gtk_label_get_text(self->chosen), -1);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "map.inspect", text != NULL);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "map.pixel", text != NULL);
    rl_map_view_select(self->map, chosen_launch(self));
}

static void show_tables(RlDispatchesPane *self) {
    if (self->picture)
        rl_dispatch_tables_show(self->tables, rl_pane_analysis(RL_PANE(self)),
                                &(RlTableScope){.dispatch = self->dispatch,
                                                .launch = chosen_launch(self),
                                                .region = rl_map_view_region(self->map),
                                                .selection = self->picture->map->selection,
                                                .counters = self->picture->counters});
    else
        rl_dispatch_tables_clear(self->tables);
}

static void show_region(RlDispatchesPane *self) {
    const RlRegion *region = rl_map_view_region(self->map);
    gtk_widget_set_visible(self->whole, region != NULL);
    rl_statistics_panel_show(self->statistics, self->picture, region);
    show_tables(self);
}

/* Tells the window what is chosen. A pixel that came from another dispatch finds its launch here.
 */
static void refine(RlDispatchesPane *self, RlLocation location) {
    if (self->picture)
        rl_pixel_complete(&self->picture->picture_layout, &location.launch, &location.pixel);
    RlHeatStyle style = rl_style_bar_style(self->style_bar);
    location.mode = rl_location_intern(style.mode->name);
    location.tile = style.tile == MAX(style.mode->tile, 1) ? RL_NONE : style.tile;
    rl_location_set_object(&location, &self->object);
    self->pixel = location.pixel;
    rl_pane_refine(RL_PANE(self), location);
}

static void show_launch(RlDispatchesPane *self) {
    rl_layout_bar_reveal(self->layout_bar, chosen_launch(self));
    show_chosen(self);
    show_tables(self);
}

static void place_picture(RlDispatchesPane *self) {
    rl_picture_caption_place(self->caption, gtk_toggle_button_get_active(self->beside));
}

/* Takes `picture`, which may be NULL. */
static void show_picture(RlDispatchesPane *self, RlMapPicture *picture) {
    rl_clear_later(&self->picture, rl_map_picture_free);
    self->picture = picture;
    RlMapPicture none = {0}, *shown = picture ? picture : &none;
    bool has_image = shown->image != NULL;
    rl_map_view_set_image(self->map, g_steal_pointer(&shown->image), &shown->layout);
    place_picture(self);
    set_or_hide(self->caveats, shown->caveats);
    set_or_hide(self->agreement, shown->agreement);
    if (shown->absence)
        rl_empty_state_set(self->empty, "No Heat Map", shown->absence);
    gtk_widget_set_visible(self->body, has_image);
    gtk_widget_set_visible(self->empty, !has_image);
    gtk_widget_set_visible(self->retry, FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->replay), shown->can_replay);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "map.save", has_image);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "map.zoom", has_image);
    show_pointed(self);
    show_chosen(self);
    show_region(self);
}

static void on_picture_made(void *owner, void *result) {
    RlDispatchesPane *self = owner;
    RlMapPicture *picture = result;
    bool lacked_launch = chosen_launch(self) == RL_NONE;
    rl_layout_bar_offer_picture(self->layout_bar, picture->picture_layout.join.pattern);
    show_picture(self, picture);
    refine(self, *rl_pane_location(RL_PANE(self)));
    if (lacked_launch && chosen_launch(self) != RL_NONE) {
        show_launch(self);
        rl_dispatch_tables_select_launch(self->tables, self->dispatch, chosen_launch(self));
    }
}

static void on_picture_failed(void *owner, const GError *error) {
    RlDispatchesPane *self = owner;
    show_picture(self, NULL);
    rl_empty_state_set_error(self->empty, error);
    gtk_widget_set_visible(self->retry, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self->replay), gtk_toggle_button_get_active(self->replay));
}

static const RlTaskClass picture_task = {
    .title = "Making the heat map",
    .run = rl_map_picture_make,
    .done = on_picture_made,
    .failed = on_picture_failed,
    .free_input = rl_map_order_free,
    .free_result = (GDestroyNotify)rl_map_picture_free,
};

static void repaint(RlDispatchesPane *self) {
    if (self->dispatch == RL_NONE)
        return;
    RlMapOrder order = order_of(self);
    rl_filter_panel_show(self->filter, rl_map_order_counters(&order));
    rl_task_start(self, &picture_task, rl_map_order_copy(&order));
}

static void on_style_chosen(RlDispatchesPane *self, gboolean other_values) {
    if (other_values) /* One count's range says nothing about another's. */
        rl_statistics_panel_reset_range(self->statistics);
    repaint(self);
}

static void set_object(RlDispatchesPane *self, const RlSelectedObject *object) {
    self->object = *object;
    g_autofree char *title = rl_selected_object_title(rl_pane_capture(RL_PANE(self)), object);
    g_autofree char *text = g_strconcat("Only the work in ", title, NULL);
    set_or_hide(self->object_title, text);
    gtk_widget_set_visible(self->object_box, title != NULL);
}

static void on_object_chosen(RlDispatchesPane *self, const RlSelectedObject *object) {
    set_object(self, object);
    repaint(self);
}

static void on_object_cleared(RlDispatchesPane *self) {
    on_object_chosen(self, &(RlSelectedObject){RL_WITHIN_SCENE});
    rl_dispatch_tables_select_object(self->tables, &self->object);
}

static void record_launch(RlDispatchesPane *self, guint launch) {
    RlLocation location = *rl_pane_location(RL_PANE(self));
    if (location.launch != launch)
        location.ray = location.pixel = RL_NONE;
    location.launch = launch;
    refine(self, location);
    show_launch(self);
}

static void choose_launch(RlDispatchesPane *self, guint launch) {
    record_launch(self, launch);
    rl_dispatch_tables_select_launch(self->tables, self->dispatch, chosen_launch(self));
}

static void show_pixel_rays(RlDispatchesPane *self) {
    rl_dispatch_tables_turn_to(self->tables, RL_TAB_PIXEL);
}

static void inspect_launch(RlDispatchesPane *self, guint launch) {
    choose_launch(self, launch);
    rl_navigate(GTK_WIDGET(self), rl_location_ray(self->dispatch, launch, RL_NONE));
}

static void on_counted(RlDispatchesPane *self) {
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "map.worst",
                                  rl_statistics_panel_worst(self->statistics) != RL_NONE);
}

static void start_dispatch(RlDispatchesPane *self, uint32_t dispatch) {
    self->dispatch = dispatch;
    rl_layout_bar_set_dispatch(self->layout_bar, dispatch_of(self));
    rl_statistics_panel_reset_range(self->statistics);
    rl_empty_state_set(self->empty, "", "Making the heat map…");
    show_picture(self, NULL);
    rl_picture_caption_load(self->caption, self->map, rl_pane_analysis(RL_PANE(self)), dispatch);
}

static void show(RlPane *pane, const RlLocation *shown) {
    RlDispatchesPane *self = RL_DISPATCHES_PANE(pane);
    RlLocation location = *shown;
    if (location.dispatch != self->dispatch)
        start_dispatch(self, location.dispatch);
    RlSelectedObject object = rl_location_object(&location);
    set_object(self, &object);
    rl_dispatch_tables_select_object(self->tables, &object);
    rl_style_bar_choose_mode(self->style_bar, rl_location_text(location.mode));
    rl_style_bar_choose_tile(self->style_bar, location.tile);
    if (location.launch == RL_NONE && location.pixel != RL_NONE && location.pixel != self->pixel)
        show_pixel_rays(self);
    RlMapOrder order = order_of(self);
    /* A map in another mode stands in for GPU times, which may have been measured since. */
    if (!self->picture || rl_task_running(self, &picture_task) ||
        self->picture->style.mode != order.style.mode ||
        !rl_selection_equal(&order.selection, &self->picture->map->selection))
        repaint(self);
    choose_launch(self, location.launch);
}

static void on_save(GtkWidget *pane, const char *action, GVariant *parameter) {
    RlMapOrder order = order_of(RL_DISPATCHES_PANE(pane));
    rl_map_save_as(pane, &order);
}

static void on_zoom(GtkWidget *pane, const char *action, GVariant *steps) {
    RlMapView *map = RL_DISPATCHES_PANE(pane)->map;
    if (g_variant_get_int32(steps))
        rl_map_view_zoom(map, g_variant_get_int32(steps));
    else
        rl_map_view_fit(map);
}

static void on_worst(GtkWidget *pane, const char *action, GVariant *parameter) {
    RlDispatchesPane *self = RL_DISPATCHES_PANE(pane);
    choose_launch(self, rl_statistics_panel_worst(self->statistics));
    gtk_widget_grab_focus(GTK_WIDGET(self->map));
}

static void on_inspect(GtkWidget *pane, const char *action, GVariant *parameter) {
    inspect_launch(RL_DISPATCHES_PANE(pane), chosen_launch(RL_DISPATCHES_PANE(pane)));
}

static void on_pixel(GtkWidget *pane, const char *action, GVariant *parameter) {
    show_pixel_rays(RL_DISPATCHES_PANE(pane));
}

static void build(RlPane *pane) {
    g_signal_connect_object(RL_DISPATCHES_PANE(pane)->tables, "launches-arranged",
                            G_CALLBACK(rl_document_set_launch_order), rl_pane_document(pane),
                            G_CONNECT_SWAPPED);
}

static void dispose(GObject *object) {
    RlDispatchesPane *self = RL_DISPATCHES_PANE(object);
    self->dispatch = RL_NONE;
    if (self->map)
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->map), self);
    rl_clear_later(&self->picture, rl_map_picture_free);
    G_OBJECT_CLASS(rl_dispatches_pane_parent_class)->dispose(object);
}

static void rl_dispatches_pane_class_init(RlDispatchesPaneClass *class) {
    G_OBJECT_CLASS(class)->dispose = dispose;
    RL_PANE_CLASS(class)->build = build;
    RL_PANE_CLASS(class)->show = show;
    RL_PANE_CLASS(class)->shortcuts_title = "Ray Dispatches";
    RL_PANE_CLASS(class)->shortcuts = shortcuts;

    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget, "map.save", NULL, on_save);
    gtk_widget_class_install_action(widget, "map.zoom", "i", on_zoom);
    gtk_widget_class_install_action(widget, "map.worst", NULL, on_worst);
    gtk_widget_class_install_action(widget, "map.inspect", NULL, on_inspect);
    gtk_widget_class_install_action(widget, "map.pixel", NULL, on_pixel);

    g_type_ensure(RL_TYPE_DISPATCH_TABLES);
    g_type_ensure(RL_TYPE_FILTER_PANEL);
    g_type_ensure(RL_TYPE_PICTURE_CAPTION);
    g_type_ensure(RL_TYPE_LAYOUT_BAR);
    g_type_ensure(RL_TYPE_MAP_VIEW);
    g_type_ensure(RL_TYPE_STATISTICS_PANEL);
    g_type_ensure(RL_TYPE_STYLE_BAR);
    gtk_widget_class_set_template_from_resource(widget,
                                                RL_RESOURCE_PREFIX "/rays/dispatches-pane.ui");
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, style_bar);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, replay);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, layout_bar);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, caveats);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, agreement);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, readout);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, chosen);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, body);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, empty);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, retry);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, whole);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, beside);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, object_box);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, object_title);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, caption);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, filter);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, map);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, statistics);
    gtk_widget_class_bind_template_child(widget, RlDispatchesPane, tables);
    gtk_widget_class_bind_template_callback(widget, repaint);
    gtk_widget_class_bind_template_callback(widget, on_style_chosen);
    gtk_widget_class_bind_template_callback(widget, show_pointed);
    gtk_widget_class_bind_template_callback(widget, show_region);
    gtk_widget_class_bind_template_callback(widget, choose_launch);
    gtk_widget_class_bind_template_callback(widget, record_launch);
    gtk_widget_class_bind_template_callback(widget, inspect_launch);
    gtk_widget_class_bind_template_callback(widget, on_counted);
    gtk_widget_class_bind_template_callback(widget, on_object_chosen);
    gtk_widget_class_bind_template_callback(widget, on_object_cleared);
    gtk_widget_class_bind_template_callback(widget, place_picture);
    gtk_widget_class_bind_template_callback(widget, show_pixel_rays);
    gtk_widget_class_bind_template_callback(widget, rl_map_view_fit_region);
    gtk_widget_class_bind_template_callback(widget, rl_map_view_clear_region);
}

static void rl_dispatches_pane_init(RlDispatchesPane *self) {
    self->dispatch = self->pixel = RL_NONE;
    gtk_widget_init_template(GTK_WIDGET(self));
}
