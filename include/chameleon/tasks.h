/* Programs include this name for what <chameleon/map.h> and <chameleon/runtime.h> declare. */
#include <chameleon/map.h>
#include <chameleon/runtime.h>
