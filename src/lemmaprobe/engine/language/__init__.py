"""What users write: claims, quantities, relations and annotations. Nothing here samples."""
