<scene version="3.0.0"><shape type="shapegroup" id="g"><shape type="cube"/><shape type="disk"/></shape></scene>
