var extra:int = 4;
if (size) size += extra;
