/* Programs include this name for what <chameleon/sequence.h> declares. */
#include <chameleon/sequence.h>
