/* Wine is known by a library of this one's name. */
const int mock_wine_version = 8;
