def page(source):
    pass
