// What the workspaces of all precisions share.
#include "api/chameleon/descriptor.hpp"

int CHAMELEON_Dealloc_Workspace(CHAM_desc_t** T) { return CHAMELEON_Desc_Destroy(T); }
